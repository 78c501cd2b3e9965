//! stage planned
//! local 64
// A kernel whose work-items cooperate may be tried on one lane too.
kernel void k(global int* data, local int* tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}
// CHECK: candidate: lanes 1
