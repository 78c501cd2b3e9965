//! stage planned
//! local 64
// The lanes of `sparse` lie cache lines apart, those of `table` anywhere, and local memory is in the cache already.
kernel void k(global const int* sparse, global const int* table, local int* tile) {
    tile[get_local_id(0)] = table[sparse[100 * get_global_id(0)]];
}
// CHECK-NOT: prefetch
// CHECK: store local tile
// CHECK-NOT: prefetch
