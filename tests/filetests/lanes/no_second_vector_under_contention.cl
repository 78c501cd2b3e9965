//! stage planned
// Of the lanes that retry a swap at one address, one succeeds in each round. More lanes only add rounds, and a single
// one may be faster still.
kernel void k(volatile global int* product, int factor) {
    int old;
    do old = *product; while (atomic_cmpxchg(product, old, old * factor) != old);
}
// CHECK: lanes: 8, as they fill one machine vector
// CHECK: candidate: lanes 1
