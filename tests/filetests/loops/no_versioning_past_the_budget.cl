//! stage planned
// Copies take time to compile, so a kernel has a budget for them. Of these equal loops, the last gets none.
#define PASS(buffer) for (int k = 0; k < n; k++) buffer[i + k] = buffer[i + k] * 3 + k;
#define EIGHT_PASSES PASS(data) PASS(data) PASS(data) PASS(data) PASS(data) PASS(data) PASS(data) PASS(data)

kernel void k(global int* data, global int* last, int n) {
    int i = get_global_id(0);
    EIGHT_PASSES EIGHT_PASSES EIGHT_PASSES EIGHT_PASSES EIGHT_PASSES
    PASS(last)
}
// CHECK: loop to
// CHECK-SAME: versioned
// CHECK: load global last
// CHECK-NOT: fast copy
