//! stage planned
// Lanes wait for the slowest, so one machine vector may beat several. They don't take turns, so one lane won't.
kernel void k(global float* data) {
    float x = data[get_global_id(0)];
    while (x < 1000) x = x * x + 1;
    data[get_global_id(0)] = x;
}
// CHECK-NOT: candidate: lanes 1
// CHECK: candidate: lanes 8
