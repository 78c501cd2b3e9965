//! stage imported
// A loop's blocks are consecutive, and end in a block that only repeats it. An inner loop lies within the outer one.
kernel void k(global int* out, int rows, int columns) {
    int row = 0;
    do {
        int column = 0;
        do out[row * columns + column] = row; while (++column < columns);
    } while (++row < rows);
}
// CHECK: $(outer=$B): loop to $(outer_end=$B)
// CHECK: $(inner=$B): loop to $(inner_end=$B)
// CHECK: store global out
// CHECK: $inner_end:
// CHECK-NEXT: repeat $inner
// CHECK: $outer_end:
// CHECK-NEXT: repeat $outer
// CHECK: return
