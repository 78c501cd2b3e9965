//! stage planned
//! options -cl-std=CL2.0
// A generic pointer that is one of two buffers is as good as a global one.
// CHECK-NOT: space of
// CHECK: load global $(=.*) contiguous
// CHECK: store global out$(=.*) contiguous
float element(const float* p, int i) { return p[i]; }
kernel void k(global float* out, global float* a, global float* b, int which) {
    out[get_global_id(0)] = element(which ? (float*)a : (float*)b, get_global_id(0));
}
