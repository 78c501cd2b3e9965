//! stage planned
//! lanes 8
// Lanes lie 72 bytes apart. The fields of one struct are one stream, and another row of structs is a second. A stream
// in a loop is fetched too.
kernel void k(global const double* cells, global const double* blocks, global double* out, int n) {
    int i = get_global_id(0);
    double sum = cells[9 * i] * cells[9 * i + 8];
    sum += cells[9 * i + 90000];
    for (int k = 0; k < n; k++) sum += blocks[9 * (k * n + i)];
    out[i] = sum;
}
// CHECK: load global cells
// CHECK-SAME: prefetch 2048 bytes ahead
// CHECK: load global cells
// CHECK-NOT: prefetch
// CHECK: load global cells
// CHECK-SAME: prefetch 2048 bytes ahead
// CHECK: load global blocks
// CHECK-SAME: prefetch 2048 bytes ahead
