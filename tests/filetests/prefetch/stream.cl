//! stage planned
// The processor's own prefetcher stops at the end of each page, so each buffer that is streamed gets one prefetch.
kernel void k(global const float* in, global float* out) {
    int i = get_global_id(0);
    out[i] = in[i] + in[i + 1];
}
// CHECK: load global in
// CHECK-SAME: prefetch $(=\d+) bytes ahead
// CHECK: load global in
// CHECK-NOT: prefetch
// CHECK: store global out
// CHECK-SAME: prefetch $(=\d+) bytes ahead
