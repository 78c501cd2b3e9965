//! stage planned
// These values have 32 bits, and so have their masks.
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    if (x > 1) data[get_global_id(0)] = x * x;
}
// CHECK: masks: i32
