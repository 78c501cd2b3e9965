//! stage planned
// However long the chain of sums, each store is known to be contiguous without a test.
#define STEP *out = 1, out += pitch
#define FOUR_STEPS STEP, STEP, STEP, STEP
kernel void k(global float* out, int first, int pitch) {
    out += first + (int)get_global_id(0);
    FOUR_STEPS, FOUR_STEPS, FOUR_STEPS, FOUR_STEPS, FOUR_STEPS;
}
// CHECK: store global out$(=.*); contiguous
// CHECK-NOT: if even
