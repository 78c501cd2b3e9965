//! stage generated
//! global 4096
//! local 16
//! lanes 1
// On one lane, LLVM joins the arithmetic on a long vector's components. It must not join accesses, such as the four
// stores to `t`, since it knows nothing of their checks.
kernel void k(global float* data, int n) {
    int i = get_global_id(0);
    ((global float8*)data)[i] *= 3;
    local int t[4];
    t[0] = t[1] = t[2] = t[3] = n;
    data[0] = t[i];
}
// CHECK-NOT: store <4 x i32>
// CHECK: fmul <8 x float>
// CHECK-NOT: store <4 x i32>
