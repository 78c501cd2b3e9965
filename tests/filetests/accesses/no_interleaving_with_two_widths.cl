//! stage planned
// The array is written as `int`s and read as bytes, so each lane keeps its copy in one piece.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), cells[100];
    cells[n] = i;
    data[i] = ((char*)cells)[data[i]];
}
// CHECK-NOT: interleaved
// CHECK: store private cells
// CHECK-SAME: ; across copies
// CHECK: load private cells
// CHECK-SAME: ; across copies
