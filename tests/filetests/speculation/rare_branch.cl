//! stage planned
//! speculation always
// The speculative version bails out if any lane has an argument that needs `sin`'s long reduction.
kernel void k(global float* data) {
    data[get_global_id(0)] = sin(data[get_global_id(0)]);
}
// CHECK: speculative version
// CHECK: guard: all go to $B
// CHECK: general version:
// CHECK-NOT: guard
