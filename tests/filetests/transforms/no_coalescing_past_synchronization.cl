//! stage transformed
//! local 64
// An atomic operation or a barrier may publish a store to other work-items, so none moves past them.
kernel void k(global int* triples, global int* count) {
    int i = get_global_id(0);
    triples[3 * i] = 1;
    atomic_inc(count);
    triples[3 * i + 1] = 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    triples[3 * i + 2] = 3;
}
// CHECK: store global triples[$V], 1 @
// CHECK: atomic.add
// CHECK: store global triples[$V], 2 @
// CHECK: barrier
// CHECK: store global triples[$V], 3 @
