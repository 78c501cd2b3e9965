//! stage planned
//! cpu skylake-avx512
// With 32 registers, twice the lanes hide more of a long chain's latency, so the autotuner tries them.
kernel void k(global float* data) {
    data[get_global_id(0)] = exp(data[get_global_id(0)]);
}
// CHECK: lanes: 32, as several machine vectors hide each other's latency
// CHECK: candidate: lanes 64
