//! stage transformed
//! buffers overlap
// `seen` may be `pairs`, so the second load must stay behind the store.
kernel void k(global const int* pairs, global int* out, global int* seen) {
    int i = get_global_id(0);
    int second = pairs[2 * i + 1];
    seen[i] = 1;
    out[i] = pairs[2 * i] - second;
}
// CHECK: [1 x i32] = load global pairs
// CHECK: store global seen
// CHECK: [1 x i32] = load global pairs
