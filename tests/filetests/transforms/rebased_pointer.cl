//! stage planned
// Both loops advance the pointer by uniform amounts, so its accesses keep the index that it was made from.
kernel void k(global const float* in, global float* out, int width, int side) {
    int i = get_global_id(1) * width + get_global_id(0);
    global const float* pixel = in + i;
    float sum = 0;
    for (int y = 0; y < side; y++, pixel += width - side)
        for (int x = 0; x < side; x++) sum += *pixel++;
    out[i] = sum;
}
// CHECK: loop to
// CHECK: i64 = phi $(=.*); uniform
// CHECK: loop to
// CHECK: i64 = phi $(=.*); uniform
// CHECK: load global in$(=.*); fast copy: contiguous, hoisted
