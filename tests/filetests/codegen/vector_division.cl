//! stage assembly
// Lanes are divided as `double`s, or multiplied by a constant's reciprocal, and never one by one.
kernel void k(global int* narrow, global ulong* wide, int n) {
    int i = get_global_id(0);
    narrow[i] /= narrow[i + 1];
    wide[i] /= 1000003;
}
// CHECK-NOT: $(=\bi?div[bwlq]\b)
// CHECK: vdivpd
// CHECK-NOT: $(=\bi?div[bwlq]\b)
