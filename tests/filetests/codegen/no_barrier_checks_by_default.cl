//! stage generated
//! local 64
// A barrier that only some work-items reach can't hang, so only `strict` pays for reporting it.
kernel void k(global int* data) {
    if (data[get_global_id(0)]) barrier(CLK_GLOBAL_MEM_FENCE);
}
// CHECK-NOT: joclrs_arrive
// CHECK: switch i32
// CHECK-NOT: joclrs_arrive
