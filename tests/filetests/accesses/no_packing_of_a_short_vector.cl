//! stage planned
//! lanes 1
// Two components are as quickly moved one by one.
kernel void k(global float2* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK: load global data
// CHECK-SAME: ; one place, checked
// CHECK: store global data
// CHECK-SAME: ; one place, checked
