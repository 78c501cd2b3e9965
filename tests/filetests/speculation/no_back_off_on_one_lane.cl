//! stage planned
//! lanes 1
//! speculation if it pays
// One lane has no guards, but several checks that bail out are cheaper than as many slow paths. A work-item that
// fails one is slow anyway, so there is no back-off.
kernel void k(global int* out, global const int* in, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = in[i];
}
// CHECK: speculative version:
// CHECK-NOT: guard
// CHECK: load global in
// CHECK-SAME: else bail out
