//! stage transformed
// Dead code is removed after coalescing. Nothing uses the results of these two accesses, but they aren't dead.
kernel void k(global int* pairs, global int* count, volatile global int* flag) {
    int i = get_global_id(0);
    pairs[2 * i] = 1;
    pairs[2 * i + 1] = 2;
    atomic_inc(count);
    (void)*flag;
}
// CHECK: store global pairs[$V], 1, 2
// CHECK: atomic.add global count
// CHECK: load global flag[0] volatile
