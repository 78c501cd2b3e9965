//! stage assembly
//! cpu skylake-avx512
// Every vector gathers, and loads of single lanes are as fast or faster.
kernel void k(global const float* in, global int* out) {
    out[get_global_id(0)] = in[out[get_global_id(0)]];
}
// CHECK-NOT: $(=v\w?gather)
// CHECK: vinsertps
// CHECK-NOT: $(=v\w?gather)
