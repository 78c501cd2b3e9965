//! stage assembly
//! cpu skylake-avx512
// The fast and the slow path meet before the load, which can then be the operand that is spread over the lanes.
kernel void k(global float* data, global const float* factors, int n) {
    data[get_global_id(0)] = get_global_id(0) * factors[n];
}
// CHECK: $(=vbroadcastss\s+\(|\{1to16\})
// CHECK-NOT: $(=vbroadcastss\s+%xmm)
