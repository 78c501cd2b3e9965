//! stage transformed
// The load may read what the first store has written, so that store can't move down to the second.
kernel void k(global int* pairs, int n) {
    int i = get_global_id(0);
    pairs[2 * i + 1] = 7;
    pairs[2 * i] = pairs[n];
}
// CHECK: store global pairs[$V], 7 @
// CHECK: load global pairs
// CHECK: store global pairs[$V], $V @
