//! stage planned
//! local 128
// The barrier orders the exchange, so any number of lanes gives the same.
kernel void k(global int* data, local int* tile) {
    int lid = get_local_id(0);
    tile[lid] = data[lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[lid] = tile[lid ^ 1];
}
// CHECK: lanes: 8
// CHECK: candidate: lanes 1
