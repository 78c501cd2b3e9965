//! stage planned
// A few plain instructions cost less to run with an empty mask than the test that would skip them.
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    if (x > 0) x = (((((x * x + 1) * x + 2) * x + 3) * x + 4) * x + 5) * x;
    data[get_global_id(0)] = x;
}
// CHECK: ; divergent
// CHECK-NEXT: ; own mask; others wait
