//! stage planned
//! local 128
// The result depends on which work-items run together, so that is a warp's worth, and the autotuner has no say.
kernel void k(global int* data, volatile local int* tile) {
    int lid = get_local_id(0);
    tile[lid] = data[lid];
    data[lid] = tile[lid ^ 1];
}
// CHECK: lanes: 64, as its work-items exchange values without a barrier
// CHECK-NOT: candidate: lanes
