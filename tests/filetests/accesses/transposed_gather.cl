//! stage planned
// Each lane's `float4` is one load, and a transposition sorts the components. That beats a gather for each of them.
kernel void k(global const int* indices, global const float4* points, global float* out) {
    int i = get_global_id(0);
    float4 point = points[indices[i]];
    out[i] = point.x * point.y + point.z * point.w;
}
// CHECK: load global points
// CHECK-SAME: ; gather by 32-bit index $V, transposed
