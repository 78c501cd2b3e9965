//! stage planned
// These rows have one length, so no lane waits. Gathers gain or lose according to the data, so the autotuner may try
// two or four machine vectors, half of one, and one lane.
kernel void k(global float* y, global const int* starts, global const int* columns, global const float* x, int n) {
    int row = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; j++) sum += x[columns[starts[row] + j]];
    y[row] = sum;
}
// CHECK: lanes: 8, as more would take long to compile
// CHECK: candidate: lanes 16
// CHECK-NEXT: candidate: lanes 32
// CHECK-NEXT: candidate: lanes 4
// CHECK-NEXT: candidate: lanes 1
