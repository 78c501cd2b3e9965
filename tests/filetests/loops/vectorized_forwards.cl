//! stage assembly
//! global 4096
//! local 16
//! lanes 1
// One lane goes through consecutive elements, so the iterations' products are one vector instruction.
kernel void k(global float* data, int n) {
    int i = get_global_id(0);
    for (uint k = 0; k < n; k++) data[i + k] *= 3;
}
// CHECK: vmulps
