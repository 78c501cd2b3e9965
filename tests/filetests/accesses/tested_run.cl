//! stage planned
// A clamped index is consecutive in all vectors but those at the edge, so a test picks between a run and a gather.
kernel void k(global const float* in, global float* out, int last) {
    int i = get_global_id(0);
    out[i] = in[min(i + 1, last)];
}
// CHECK: $(index=$V): i32 = smin
// CHECK: load global in
// CHECK-SAME: ; if even contiguous, or gather by 32-bit index $index
