//! stage assembly
//! cpu skylake-avx512
// The call of the slow path keeps all vectors and masks, so that a loop need not spill its sums around it.
kernel void k(global float* data, global const int* picks, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += data[picks[k]] * get_global_id(0);
    data[get_global_id(0)] = sum;
}
// CHECK: joclrs_entry:
// CHECK-NOT: $(=%zmm\d+, -?\d*\(%r[sb]p\))
// CHECK: joclrs_access.thunk:
// CHECK-DAG: $(=%k7, )
// CHECK-DAG: $(=%zmm31, )
