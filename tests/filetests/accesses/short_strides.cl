//! stage planned
// Lanes that lie close together are read with wide loads, gaps and all. Scalars are then picked out by a shuffle,
// and each lane's `float4` is transposed.
kernel void k(global const float* pairs, global const float4* points, global float* out) {
    int i = get_global_id(0);
    float4 point = points[i];
    out[i] = pairs[2 * i] + point.x * point.y + point.z * point.w;
}
// CHECK: load global points
// CHECK-SAME: ; contiguous, transposed, checked
// CHECK: load global pairs
// CHECK-SAME: ; every 8 bytes, shuffled, checked
