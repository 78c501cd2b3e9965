//! stage planned
//! local 64
// An array that has an element for each work-item holds every run of those.
kernel void k(global float* data, local float* tile) {
    int lid = get_local_id(0);
    tile[63 - lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (data[get_global_id(0)] > 0) data[get_global_id(0)] = tile[lid];
}
// CHECK: load local tile$(=.*); contiguous, checked, else slow path
