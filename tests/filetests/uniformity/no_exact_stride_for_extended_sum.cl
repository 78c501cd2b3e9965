//! stage planned
// A 32-bit sum may wrap between two lanes, so its stride in 64 bits is only likely, as is all that follows from it.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    out[i + n] = 1;
}
// CHECK: i64 = sext $V $(= *); likely stride 1
// CHECK: i64 = mul $V, 4 $(= *); likely stride 4
