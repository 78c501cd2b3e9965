//! stage planned
// All lanes are busy and none gathers, so one lane is tried only after a long time.
kernel void k(global float* data) { data[get_global_id(0)] *= 2; }
// CHECK: candidate: lanes 1, as a last resort
