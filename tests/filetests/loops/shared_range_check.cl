//! stage planned
// Three accesses have one offset, whose range is worked out once.
kernel void k(global float* sums, global const float* terms, int width, int height) {
    for (int y = 0; y < height; y++) {
        int cell = y * width + get_global_id(0);
        sums[cell] += terms[cell];
    }
}
// CHECK: versioned on 1 range check,
// CHECK: hoisted
// CHECK: hoisted
// CHECK: hoisted
