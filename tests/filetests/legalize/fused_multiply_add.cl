//! stage imported
//! cpu haswell
// Where the CPU can fuse, a product and a sum in one expression are rounded once. That is settled before LLVM
// optimises, so that all variants of a kernel agree.
kernel void k(global float* data, float a, float b) {
    data[get_global_id(0)] = data[get_global_id(0)] * a + b;
}
// CHECK-NOT: fmul
// CHECK: = llvm.fma $V, $V, $V
