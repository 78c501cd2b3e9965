//! stage transformed
//! safety sanitize
//! global 256 256
// The launch is asked whether its rows fit the width.
kernel void k(global float* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[y * width + x] = x;
}
// CHECK-NOT: call Probe
// CHECK: return
