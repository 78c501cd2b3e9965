//! stage planned
// Each work-item walks along memory, but each iteration needs the one before. Only work-items can fill the lanes.
kernel void k(global float* data, int n) {
    int row = get_global_id(0) * n;
    for (int k = 1; k < n; k++) data[row + k] += data[row + k - 1];
}
// CHECK: lanes: 8
