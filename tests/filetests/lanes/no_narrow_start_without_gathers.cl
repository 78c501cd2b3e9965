//! stage planned
//! cpu znver4
// Runs of lanes take no longer to compile for being wide.
kernel void k(global const float* in, global float* out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
// CHECK: lanes: 32, as several machine vectors
