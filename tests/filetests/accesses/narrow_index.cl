//! stage planned
// A gather or a scatter keeps its index at 32 bits, which halves the vectors to check. What all lanes add to it is
// split off.
kernel void k(global const int* indices, global const float* table, global float* out, long start) {
    int index = indices[get_global_id(0)];
    out[(uint)index] = (table + start)[index];
}
// CHECK: $(read=$V): [1 x i32] = load global indices
// CHECK: $(index=$V): i32 = $read.0
// CHECK: load global table
// CHECK-SAME: ; gather by 32-bit index $index, checked
// CHECK: store global out
// CHECK-SAME: ; scatter by 32-bit index $index, checked
