//! stage planned
//! cpu skylake-avx512
// A mask register has one bit for each lane, whatever the values' width.
kernel void k(global double* data) {
    double x = data[get_global_id(0)];
    if (x > 1) data[get_global_id(0)] = x * x;
}
// CHECK: masks: i1
