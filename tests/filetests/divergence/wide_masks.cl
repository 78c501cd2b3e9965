//! stage planned
// Without mask registers, a mask is as wide as the values that it mostly selects between.
kernel void k(global double* data) {
    double x = data[get_global_id(0)];
    if (x > 1) data[get_global_id(0)] = x * x;
}
// CHECK: masks: i64
