//! stage planned
//! lanes 1
// On one lane, a long vector is moved as a whole, so that LLVM can compute on it as one too.
kernel void k(global float8* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK: load global data
// CHECK-SAME: ; one place, packed
// CHECK: store global data
// CHECK-SAME: ; one place, packed
