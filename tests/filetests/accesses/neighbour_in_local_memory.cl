//! stage planned
//! local 64
// In every group, the first vector's run starts before the array, in a lane that is inactive. It then gathers, which is
// faster than the slow path.
kernel void k(global float* data, local float* tile) {
    int lid = get_local_id(0);
    tile[lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid > 0) data[get_global_id(0)] = tile[lid - 1];
}
// CHECK: load local tile$(=.*); if inside contiguous, or gather
