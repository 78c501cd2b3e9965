//! stage generated
//! speculation always
//! lanes 8
// Between a stretch's load and its store there is no test.
kernel void k(global const int* in, global int* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = in[i] * 77;
}
// CHECK: $(read=%\d+) = load <8 x i32>
// CHECK-NEXT: mul <8 x i32> $read, splat (i32 77)
// CHECK-NOT: $(=icmp|br )
// CHECK: store <8 x i32>
