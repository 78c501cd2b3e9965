//! stage assembly
// SSE code runs slowly while the upper halves of the AVX registers are in use. So they are cleared before the entry
// returns and before a thunk calls the runtime, but not once the thunk has restored its caller's vectors.
kernel void k(global float* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK: joclrs_entry:
// CHECK-NOT: retq
// CHECK: vzeroupper
// CHECK: retq
// CHECK: joclrs_access.thunk:
// CHECK: vzeroupper
// CHECK: callq
// CHECK-NOT: vzeroupper
