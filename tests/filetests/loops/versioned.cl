//! stage planned
// Both offsets move by a fixed step, so a test of their first and last values stands for all of the loop's checks.
kernel void k(global const float* signal, global const float* taps, global float* out, int n) {
    int i = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += signal[i + k] * taps[k];
    out[i] = sum;
}
// CHECK: versioned on 2 range checks, else a checked copy
// CHECK: load global signal
// CHECK-SAME: ; fast copy: contiguous, hoisted; checked copy: contiguous, checked
// CHECK: load global taps
// CHECK-SAME: ; fast copy: one place, hoisted; checked copy: one place, checked
