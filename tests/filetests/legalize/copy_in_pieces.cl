//! stage imported
// A short copy becomes single accesses. All loads come first, since the two sides may overlap.
typedef struct { int key, value; } Entry;

kernel void k(global Entry* entries, int from, int to) {
    entries[to] = entries[from];
}
// CHECK-NOT: loop to
// CHECK: load global entries
// CHECK-NEXT: .0
// CHECK: load global entries
// CHECK: store global entries
// CHECK: store global entries
// CHECK-NOT: load
