//! stage imported
// Neither result is left to LLVM: a shift takes its count modulo the width, and a conversion to `int` saturates.
kernel void k(global int* out, int count, float x) {
    out[get_global_id(0)] = (int)x << count;
}
// CHECK-DAG: $(wrapped=$V): i32 = and $V, 31
// CHECK-DAG: $(saturated=$V): i32 = select $V, 2147483647, $V
// CHECK: shl $saturated, $wrapped
