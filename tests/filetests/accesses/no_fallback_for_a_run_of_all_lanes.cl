//! stage planned
//! local 64
// All lanes are active, so one that lies outside the array is a bug, and may be slow.
kernel void k(global int* data, local int* tile) {
    int lid = get_local_id(0);
    tile[lid * 64] = data[0];
}
// CHECK: store local tile
// CHECK-SAME: ; every 256 bytes
// CHECK-NOT: scatter
