//! stage assembly
// A sum of `float8`s stays whole around its loop, which then has products and no shuffle.
kernel void k(global const float* weights, global const float8* rows, global float8* out, int n) {
    int i = get_global_id(0);
    float8 sum = 0;
    for (int k = 0; k < n; k++) sum += weights[k] * rows[k * n + i];
    out[i] = sum;
}
// CHECK-NOT: $(=vunpck|vshufps)
// CHECK: $(=vfmadd\w+ps.*%ymm)
// CHECK-NOT: $(=vunpck|vshufps)
