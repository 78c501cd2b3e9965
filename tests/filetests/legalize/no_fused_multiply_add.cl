//! stage imported
//! cpu sandybridge
// This CPU can't fuse, so the product is rounded by itself.
kernel void k(global float* data, float a, float b) {
    data[get_global_id(0)] = data[get_global_id(0)] * a + b;
}
// CHECK: $(product=$V): f32 = fmul
// CHECK: fadd
// CHECK-SAME: $product
