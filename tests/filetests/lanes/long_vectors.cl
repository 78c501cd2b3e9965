//! stage planned
// Sixteen bytes make a machine vector as they are, and are costly to spread over lanes. That is only a guess, so the
// autotuner may try more lanes.
kernel void k(global uchar16* data) {
    data[get_global_id(0)] += (uchar)1;
}
// CHECK: lanes: 1, as its own vectors have many small components
// CHECK: candidate: lanes
