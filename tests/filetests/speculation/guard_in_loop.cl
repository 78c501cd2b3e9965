//! stage planned
//! speculation always
// A comparison in a loop gets a guard too, if it neither ends the loop nor has a bound that the loop counts through.
kernel void k(global int* out, global const int* in, int n, int radius) {
    int i = get_global_id(0), sum = 0;
    for (int j = 0; j < radius; j++)
        if (i + j < n) sum += in[i + j];
    out[i] = sum;
}
// CHECK: loop to
// CHECK: guard: $V misses $V
// CHECK: repeat
// CHECK: general version:
