//! stage transformed
// A fence makes a plain load read its place again in each iteration, and so makes it a poll.
kernel void k(global int* turn) {
    while (*turn != get_global_id(0)) mem_fence(CLK_GLOBAL_MEM_FENCE);
    *turn += 1;
}
// CHECK: loop to
// CHECK: yield
// CHECK-NEXT: load global turn
// CHECK: repeat
