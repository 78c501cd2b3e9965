//! stage planned
// Where an index is split into long rows, most vectors lie within one row. So the row is likely the same in all
// lanes, as is what is loaded by it, and the column likely counts up.
kernel void k(global uint* a, global uint* b, global const uint* by_row, uint width) {
    uint i = get_global_id(0);
    a[i] = by_row[i / width];
    b[i] = i % 1000;
}
// CHECK: udiv $V, $V $(= *); likely stride 0
// CHECK: load global by_row
// CHECK-NEXT: ; likely stride 0
// CHECK: urem $V, 1000 $(= *); likely stride 1
