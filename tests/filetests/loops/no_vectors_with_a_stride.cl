//! stage assembly
//! global 4096
//! local 16
//! lanes 1
// A vector of iterations would also cover the elements in between.
kernel void k(global float* data, int n) {
    for (uint k = 0; k < n; k++) data[2 * k] *= 3;
}
// CHECK-NOT: vmulps
// CHECK: vmulss
// CHECK-NOT: vmulps
