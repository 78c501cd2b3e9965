//! stage planned
// A stride is an integer that is known at compile time. Multiplying or shifting by an argument leaves none,
// and neither has a float, nor what is loaded from evenly spaced places.
kernel void k(global int* a, global int* b, global float* c, int n) {
    int i = get_global_id(0);
    a[i] += i * n;
    b[i] = i << n;
    c[i] = i;
}
// CHECK-DAG: i32 = mul $V, $V $(= *); varying
// CHECK-DAG: i32 = shl $V, $V $(= *); varying
// CHECK-DAG: sitofp $V $(= *); varying
// CHECK-DAG: i32 = $V.0 $(= *); varying
