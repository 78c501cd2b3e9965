//! stage transformed
// A plain load that moves on in each iteration waits for nothing, even beside a fence.
kernel void k(global int* slots) {
    int j = 0;
    while (slots[j] != get_global_id(0)) mem_fence(CLK_GLOBAL_MEM_FENCE), j++;
    slots[j] += 1;
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
