//! stage transformed
//! local 64
//! buffers overlap
// A lane's neighbouring stores become one, in the place of the last. Local memory overlaps no buffer, so a load from
// it doesn't part them. The offset of the store that has gone is dead code, and goes too.
kernel void k(global int* pairs, local int* table) {
    int i = get_global_id(0);
    pairs[2 * i + 1] = 7;
    pairs[2 * i] = table[get_local_id(0)];
}
// CHECK-NOT: $(=store|add $V, [14]\b)
// CHECK: $(read=$V): [1 x i32] = load local table
// CHECK: $(element=$V): i32 = $read.0
// CHECK-NOT: $(=store|add)
// CHECK: store global pairs[$V], $element, 7
// CHECK-NOT: store
