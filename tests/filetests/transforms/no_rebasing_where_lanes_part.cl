//! stage planned
// Only some lanes advance the pointer. A displacement would differ between lanes, and lose the likely stride.
kernel void k(global const float* in, global float* out, int first, int count) {
    int i = first + get_global_id(0);
    global const float* next = in + i;
    for (int k = 0; k < count; k++) {
        if (*next > 0) {
            out[i] = k;
            next += first;
        }
    }
}
// CHECK: loop to
// CHECK: i64 = phi $(=.*); likely stride 4
// CHECK: load global in$(=.*); fast copy: if even contiguous
