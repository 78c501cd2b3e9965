//! stage planned
// Each lane reads a row of its own. Sixteen rows may not fit one set of the cache, so more lanes are only candidates.
kernel void k(global const float* in, global float* out, int n) {
    int i = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += in[i * n + k];
    out[i] = sum;
}
// CHECK: lanes: 8, as more would take long to compile
// CHECK: candidate: lanes 16
// CHECK-NOT: last resort
