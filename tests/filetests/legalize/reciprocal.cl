//! stage imported
//! options -cl-fast-relaxed-math
// Relaxed math turns a division by a constant into a product.
kernel void k(global float* data) {
    data[get_global_id(0)] /= 10.0f;
}
// CHECK: fmul $V, 0.1
// CHECK-NOT: fdiv
