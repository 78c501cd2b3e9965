//! stage transformed
//! safety sanitize
// Stores of equal values don't race, so each one's value counts.
kernel void k(global float* last, global const int* keys, global const float* in, int n) {
    int key = keys[get_global_id(0)];
    for (int k = 0; k < n; k++) last[key] = in[k];
}
// CHECK-NOT: i1 = phi
// CHECK: call Probe
