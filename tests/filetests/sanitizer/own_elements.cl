//! stage transformed
//! safety sanitize
// Each work-item has its own element, and all inputs are set, so nothing is left to check.
kernel void k(global float* y, global const float* x, float a) {
    int i = get_global_id(0);
    if (x[i] > 0) y[i] += a * x[i];
}
// CHECK-NOT: call
// CHECK: return
