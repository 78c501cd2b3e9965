//! stage planned
// The lanes that skip the branch never access private memory again, so a store may overwrite their elements.
kernel void k(global int* data, int m, int n) {
    int i = get_global_id(0), cells[100];
    if (data[i] > 0) {
        cells[m] = i;
        cells[n] = 2;
        data[i] = cells[data[i]];
    }
}
// CHECK: store private cells[$V], 2
// CHECK-SAME: ; one row, checked
