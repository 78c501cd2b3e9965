//! stage planned
// Each work-item walks its own row of a sparse matrix. Lanes would only gather, and wait for the longest row.
kernel void k(global float* y, global const int* starts, global const int* columns, global const float* x) {
    int row = get_global_id(0);
    float sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; j++) sum += x[columns[j]];
    y[row] = sum;
}
// CHECK: lanes: 1, as its loops do little but gather
// CHECK: candidate: lanes
