//! stage planned
// Sums, differences and constant multiples of evenly spaced values are evenly spaced.
kernel void k(global int* a, global int* b, global int* c, int n) {
    int i = get_global_id(0);
    a[i] = i * 5 + n;
    b[i] = n - i;
    c[i] = i << 3;
}
// CHECK: i32 = mul $V, 5 $(= *); stride 5
// CHECK: i32 = add $V, $V $(= *); stride 5
// CHECK: i32 = sub $V, $V $(= *); stride -1
// CHECK: i32 = shl $V, 3 $(= *); stride 8
