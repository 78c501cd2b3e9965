//! stage planned
//! speculation always
// An argument may well pick the other side in every vector, each of which would then bail out.
kernel void k(global int* out, global const int* in, int last, int mode) {
    int i = get_global_id(0);
    out[i] = in[mode == 0 ? last : i - 1];
}
// CHECK: speculative version
// CHECK-NOT: guard
// CHECK: general version:
