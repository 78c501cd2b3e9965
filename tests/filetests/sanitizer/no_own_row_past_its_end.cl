//! stage transformed
//! safety sanitize
// The last iteration reads the next work-item's row.
kernel void k(global float* rows, int n) {
    global float* row = rows + get_global_id(0) * n;
    for (int i = 0; i < n; i++) row[i] = sin(row[i + 1]);
}
// CHECK: call Probe
