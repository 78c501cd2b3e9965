//! stage planned
// Uneven lanes are rare here, so the code for them is kept short. AVX2 has no instruction that scatters.
kernel void k(global const int* in, global int* out, int n) {
    int i = min((int)get_global_id(0), n);
    out[i] = in[i];
}
// CHECK: load global in
// CHECK-SAME: or gather by 32-bit index $V, one instruction
// CHECK: store global out
// CHECK-SAME: or scatter by 32-bit index $V, a loop
