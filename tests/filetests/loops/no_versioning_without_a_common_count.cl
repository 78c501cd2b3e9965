//! stage planned
// The first loop ends on its data, and the second at another count in each lane. Neither has a known last offset.
kernel void k(global const int* text, global int* out) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; text[k] != 0; k++) sum += k ^ i;
    for (int k = 0; k < i; k++) sum ^= text[k];
    out[i] = sum;
}
// CHECK-NOT: versioned
// CHECK: loop to
// CHECK-NOT: versioned
// CHECK: loop to
// CHECK-NOT: versioned
