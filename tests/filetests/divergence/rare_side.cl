//! stage planned
// `sin` reduces a huge argument in a branch that it marks as rare.
kernel void k(global float* data) {
    data[get_global_id(0)] = sin(data[get_global_id(0)]);
}
// CHECK: branch
// CHECK-SAME: rare
// CHECK: cold
// CHECK-SAME: mostly skipped
