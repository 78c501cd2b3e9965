//! stage assembly
//! cpu skylake-avx512
//! lanes 1
// With mask registers, the selection vector comes straight from the comparison.
kernel void k(global const uchar* is_due, global int* out) {
    int i = get_global_id(0);
    if (is_due[i] == 7) out[i] = i;
}
// CHECK: vpcmpeqb
// CHECK: kmovq
