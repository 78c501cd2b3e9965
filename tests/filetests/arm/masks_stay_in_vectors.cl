//! stage assembly
//! cpu neoverse-n1
// NEON has no instruction that packs a mask into bits, so one reduction says whether a lane goes on.
kernel void k(global int* out) {
    float x = get_global_id(0);
    int n = 0;
    for (; x < 1e9f; n++) x = x * x + 2;
    out[get_global_id(0)] = n;
}
// CHECK: fmla$(=\s+v\d+\.4s)
// CHECK-NOT: $(=umov|addv|tbn?z)
// CHECK: umaxv
