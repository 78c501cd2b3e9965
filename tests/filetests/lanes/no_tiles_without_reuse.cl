//! stage planned
//! global 1024 1024
// Each row has cache lines of its own, so tiles would only break up the streams.
kernel void k(global float* out, global const float* in, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * n + x] = in[y * n + x];
}
// CHECK: geometry: along dimension 0 of the range
// CHECK-NOT: tiles:
