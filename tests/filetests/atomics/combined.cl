//! stage planned
// All lanes update one cell, so their operands are added up for one atomic instruction. The old value is used, so
// the buffer can't be privatized.
kernel void k(global int* next, global int* sizes) {
    int i = get_global_id(0);
    sizes[i] = atomic_add(next, sizes[i]);
}
// CHECK-NOT: privatized
// CHECK: atomic.add global next
// CHECK-SAME: ; shared: combined, checked
