//! stage transformed
//! safety sanitize
// The loop updates one place, which only its first iteration announces.
kernel void k(global float* sums, global const int* keys, global const float* in, int n) {
    int key = keys[get_global_id(0)];
    for (int k = 0; k < n; k++) sums[key] += in[k];
}
// CHECK: $(first=$V): i1 = phi
// CHECK: load global sums
// CHECK: if $first call Probe
// CHECK-NEXT: store global sums
