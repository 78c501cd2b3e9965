//! stage planned
//! global 1024
// A small launch would not repay the time to compile four machine vectors. The autotuner may try them if it runs long.
kernel void k(global float* data, int n) {
    float x = data[get_global_id(0)];
    for (int j = 0; j < n; j++) x = x * x + 1;
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 16, as the launch is small
// CHECK: candidate: lanes 32
