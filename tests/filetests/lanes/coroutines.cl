//! stage planned
//! local 64
// The vectors of a group take turns from one barrier to the next. They don't yield elsewhere, and aren't counted.
kernel void k(global int* data, local int* tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[63 - get_local_id(0)];
}
// CHECK: coroutines: one for each vector
// CHECK-NOT: $(=yielding|barrier checks)
