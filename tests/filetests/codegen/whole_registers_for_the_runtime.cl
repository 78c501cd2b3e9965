//! stage generated
//! cpu skylake-avx512
//! safety sanitize
// LLVM would take a register that passes only 32 bits to survive the call, though the thunk does not save it.
kernel void k(global int* data) {
    data[get_global_id(0)] /= data[0];
    barrier(CLK_GLOBAL_MEM_FENCE);
}
// CHECK-NOT: $(=\.thunk\(.*i(1|8|16|32) )
// CHECK: call void @joclrs_access.thunk
// CHECK-NOT: $(=\.thunk\(.*i(1|8|16|32) )
