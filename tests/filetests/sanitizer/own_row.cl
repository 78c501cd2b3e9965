//! stage transformed
//! safety sanitize
// Both loops stay within the work-item's row.
kernel void k(global float* rows, int n) {
    global float* row = rows + get_global_id(0) * n;
    for (int i = 1; i < n; i++) row[i] += row[i - 1];
    for (int i = n - 2; i >= 0; i--) row[i] -= row[i + 1];
}
// CHECK-NOT: call Probe
// CHECK: return
