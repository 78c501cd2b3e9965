//! stage planned
// LLVM turns the first two into products or shifts. The third is one scalar division for all lanes.
kernel void k(global int* narrow, global long* wide, global int* out, int m, int n) {
    int i = get_global_id(0);
    narrow[i] /= 7;
    wide[i] /= 8;
    out[i] = m / n;
}
// CHECK: i32 = sdiv $V, 7 $(= *); varying$(=\n)
// CHECK: i64 = sdiv $V, 8 $(= *); varying$(=\n)
// CHECK: i32 = sdiv $V, $V $(= *); uniform$(=\n)
