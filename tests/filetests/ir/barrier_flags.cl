//! stage imported
// A barrier keeps its line, and the flags that say which memory it orders.
kernel void k(void) {
#line 10
    barrier(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
// CHECK: barrier 1 @10
// CHECK-NEXT: barrier 2 @11
// CHECK-NEXT: barrier 3 @12
