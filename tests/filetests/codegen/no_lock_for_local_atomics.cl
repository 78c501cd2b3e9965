//! stage assembly
//! local 64
// One thread runs a whole group, so no update of local memory needs a locked instruction. An `xchg` would be one.
kernel void k(global int* data, local int* cells) {
    int i = get_global_id(0), key = data[i];
    atomic_add(&cells[key], 12345);
    data[i] = atomic_min(cells, key) + atomic_xchg(&cells[key], i) + atomic_cmpxchg(&cells[key], 0, i);
}
// CHECK-NOT: $(=\block\b|xchg|mfence)
// CHECK: $$12345
// CHECK-NOT: $(=\block\b|xchg|mfence)
