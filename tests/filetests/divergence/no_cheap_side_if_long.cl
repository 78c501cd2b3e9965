//! stage planned
// Many plain instructions are worth a test too.
#define STEP(x) x = (x * x + 1) * x + 2
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    if (x > 0) { STEP(x); STEP(x); STEP(x); STEP(x); STEP(x); STEP(x); STEP(x); STEP(x); }
    data[get_global_id(0)] = x;
}
// CHECK: ; divergent
// CHECK-NEXT: ; own mask; skipped if empty
