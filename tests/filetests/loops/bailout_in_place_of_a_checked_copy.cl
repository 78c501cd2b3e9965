//! stage planned
//! speculation always
// A speculative version that has had no effect yet needs no checked copy: it can fall back to the general version.
kernel void k(global const float* signal, global float* out, int n, int size) {
    int i = get_global_id(0);
    if (i >= size) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += signal[i + k];
    out[i] = sum;
}
// CHECK: speculative version
// CHECK: versioned on 1 range check, else bail out
// CHECK: general version
// CHECK: versioned on 1 range check, else a checked copy
