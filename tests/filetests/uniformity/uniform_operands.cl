//! stage planned
// Whatever is computed from uniform operands is uniform, be it a load from shared memory or a float.
kernel void k(global float* out, global const float* in, int j) {
    out[get_global_id(0)] = sqrt(in[j]);
}
// CHECK: argument at
// CHECK-SAME: ; uniform
// CHECK: load global in
// CHECK-NEXT: ; uniform
// CHECK: sqrt
// CHECK-SAME: ; uniform
