//! stage planned
// A division is slow, so even a short side that has one is skipped if no lane takes it.
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    if (x > 0) x = (((((x * x + 1) * x + 2) * x + 3) * x + 4) * x + 5) / x;
    data[get_global_id(0)] = x;
}
// CHECK: ; divergent
// CHECK-NEXT: ; own mask; skipped if empty
