//! stage planned
// The lanes that skip the second store read the array later, so it must leave their elements as they are.
kernel void k(global int* data, int m, int n) {
    int i = get_global_id(0), cells[100];
    cells[m] = 1;
    if (data[i] > 0) cells[n] = 2;
    data[i] = cells[data[i]];
}
// CHECK: store private cells[$V], 2
// CHECK-SAME: ; one row, blended
