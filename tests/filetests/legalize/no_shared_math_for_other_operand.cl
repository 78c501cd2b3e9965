//! stage imported
// Two angles need a range reduction each, and each has a loop.
kernel void k(global float* data, float y) {
    float x = data[get_global_id(0)];
    data[get_global_id(0)] = sin(x) * cos(y);
}
// CHECK: loop to
// CHECK: loop to
