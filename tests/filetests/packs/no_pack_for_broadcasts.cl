//! stage planned
// Each component of the uniform `float4` is spread over a pack, which is cheapest straight from memory.
kernel void k(global float4* data, global const float4* factors) {
    float4 f = factors[0];
    data[get_global_id(0)] = (data[get_global_id(0)] * f.x + f.y) * f.z + f.w;
}
// CHECK: load global factors
// CHECK-SAME: ; one place, checked
// CHECK: load global data
// CHECK-SAME: packed
