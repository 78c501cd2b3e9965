//! stage planned
//! global 1024 1024
//! local 16 16
//! lanes 16
// A group visits more rows than the processor can follow. Each run fetches for the next group, one cache line past
// its own 64 bytes, even where another has done so for the buffer.
kernel void k(global const float* in, global float* out, int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = in[i] + in[i + width] + get_local_id(1);
}
// CHECK: load global in
// CHECK-SAME: prefetch 128 bytes ahead
// CHECK: load global in
// CHECK-SAME: prefetch 128 bytes ahead
