//! stage imported
// Lanes are work-items, so arithmetic on a kernel's own vector is split into scalars. Its accesses stay whole.
kernel void k(global int2* data) {
    data[get_global_id(0)] *= (int2)(3, 5);
}
// CHECK: $(pair=$V): [2 x i32] = load global data
// CHECK-DAG: $(x=$V): i32 = $pair.0
// CHECK-DAG: $(y=$V): i32 = $pair.1
// CHECK-DAG: $(first=$V): i32 = mul $x, 3
// CHECK-DAG: $(second=$V): i32 = mul $y, 5
// CHECK: store global data[$V], $first, $second @
