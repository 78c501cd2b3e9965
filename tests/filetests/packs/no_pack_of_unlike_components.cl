//! stage planned
// The components are used in different ways, so each needs a vector of its own anyway.
kernel void k(global float4* data) {
    float4 v = data[get_global_id(0)];
    data[get_global_id(0)] = (float4)(v.x * v.y, v.y + v.z, v.z / v.w, v.w - v.x);
}
// CHECK-NOT: pack
// CHECK: load global data
// CHECK-SAME: transposed
// CHECK-NOT: pack
