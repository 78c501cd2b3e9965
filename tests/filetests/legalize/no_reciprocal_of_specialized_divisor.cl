//! stage imported
//! options -cl-fast-relaxed-math
//! specialize divisor 1092616192
// A result must not change when the autotuner compiles an argument in (here 10.0f), so this stays a division.
kernel void k(global float* data, float divisor) {
    data[get_global_id(0)] /= divisor;
}
// CHECK: fdiv $V, 10.0
