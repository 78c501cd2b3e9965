//! stage assembly
//! cpu skylake-avx512
// Only the vectors at an edge gather, so the short code for that is the better one.
kernel void k(global const float* in, global float* out, int n) {
    out[get_global_id(0)] = in[clamp((int)get_global_id(0) - 1, 0, n)];
}
// CHECK: $(=v\w?gatherd)
