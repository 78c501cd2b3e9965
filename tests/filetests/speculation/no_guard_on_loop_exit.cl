//! stage planned
//! speculation always
// The loop runs until its lanes come to `n`, so a guard that they miss it is sure to fail.
kernel void k(global int* out, global const int* in, int n) {
    int j = get_global_id(0), sum = 0;
    do sum += in[j]; while (++j < n);
    out[get_global_id(0)] = sum;
}
// CHECK: loop to
// CHECK-NOT: guard
// CHECK: ; divergent
// CHECK: general version:
