//! stage transformed
//! safety sanitize
//! global 256 256
// Each row of work-items has the same ids.
kernel void k(global float* y) { y[get_global_id(0)] = get_global_id(1); }
// CHECK: call Probe
// CHECK-NEXT: store global y
