//! stage assembly
//! lanes 64
// These sums don't fit the registers. An aligned stack keeps each that is spilled within one cache line.
kernel void k(global float* data, int n) {
    float a = data[get_global_id(0)], b = a + 1, c = a + 2;
    for (int k = 0; k < n; k++) a = a * b + c, b = b * c + a, c = c * a + b;
    data[get_global_id(0)] = a + b + c;
}
// CHECK: $(=andq\s+\$-32, %rsp)
