//! stage planned
//! local 8
//! safety strict
// Even a group of one vector must be checked for work-items that miss a barrier.
kernel void k(global int* data, local int* tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}
// CHECK: coroutines: one for each vector, with barrier checks
