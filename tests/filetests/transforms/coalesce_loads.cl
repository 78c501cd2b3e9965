//! stage transformed
// A lane's neighbouring loads become one, at the lowest offset, in whatever order they come. A store to another
// buffer doesn't part them.
kernel void k(global const int* pairs, global int* out, global int* seen) {
    int i = get_global_id(0);
    int second = pairs[2 * i + 1];
    seen[i] = 1;
    out[i] = pairs[2 * i] - second;
}
// CHECK: $(low=$V): i64 = add $V, -4
// CHECK-NEXT: $(pair=$V): [2 x i32] = load global pairs[$low]
// CHECK-DAG: $(first=$V): i32 = $pair.0
// CHECK-DAG: $(second=$V): i32 = $pair.1
// CHECK: store global seen
// CHECK-NOT: load
// CHECK: sub $first, $second
