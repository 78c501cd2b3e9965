//! stage assembly
//! global 4096
//! local 16
//! lanes 1
// The index is consecutive for only four iterations at a time. A vector of them would leave the range that it covers.
kernel void k(global float* data, int n) {
    int i = get_global_id(0);
    for (uint k = 0; k < n; k++) data[4 * i + k % 4] *= 3;
}
// CHECK-NOT: vmulps
// CHECK: vmulss
// CHECK-NOT: vmulps
