//! stage imported
// Long math is inlined one level at a time, so `sin(x)` and `cos(x)` share their range reduction and its loop.
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    data[get_global_id(0)] = sin(x) * cos(x);
}
// CHECK: loop to
// CHECK-NOT: loop to
