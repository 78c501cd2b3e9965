//! stage planned
// A private array that is accessed at one width is laid out as `[element][lane]`. An index that all lanes share is
// then one row, and one that they don't is a gather across rows.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), cells[100];
    cells[n] = i;
    data[i] = cells[data[i]];
}
// CHECK: interleaved: cells, every 4 bytes
// CHECK: store private cells
// CHECK-SAME: ; one row,
// CHECK: load private cells
// CHECK-SAME: ; across rows
