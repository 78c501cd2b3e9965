//! stage planned
//! cpu znver3
// This processor streams from main memory faster without our help.
kernel void k(global const float* in, global float* out) { out[get_global_id(0)] = in[get_global_id(0)]; }
// CHECK: load global in
// CHECK-SAME: bytes ahead in less than 16777216
