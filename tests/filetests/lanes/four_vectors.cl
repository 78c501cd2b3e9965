//! stage planned
// A short loop that carries one value is bound by latency, and leaves registers for four machine vectors.
kernel void k(global float* data, int n) {
    float x = data[get_global_id(0)];
    for (int j = 0; j < n; j++) x = x * x + 1;
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 32, as several machine vectors
