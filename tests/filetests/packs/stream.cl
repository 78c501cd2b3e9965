//! stage planned
// Each component of a `float4` goes the same way from the load to the store, so none is transposed. Four registers'
// worth of them take only eight lanes.
kernel void k(global float4* data, float factor) {
    data[get_global_id(0)] *= factor;
}
// CHECK: lanes: 8, as its own vectors fill the registers
// CHECK: load global data
// CHECK-SAME: ; contiguous, packed
// CHECK: fmul
// CHECK-SAME: in pack $V at
// CHECK: store global data
// CHECK-SAME: packed
