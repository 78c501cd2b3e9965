//! stage transformed
//! safety sanitize
// The element to the right is another work-item's.
kernel void k(global float* y) { y[get_global_id(0)] = y[get_global_id(0) + 1]; }
// CHECK: effect: Read
// CHECK: effect: Write
