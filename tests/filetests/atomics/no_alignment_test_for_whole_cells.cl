//! stage planned
// The offset is a multiple of the cell's size, whatever the pointer's type says.
kernel void k(global char* bytes, global int* offsets) {
    int i = get_global_id(0);
    offsets[i] = atomic_inc((global int*)(bytes + 4 * offsets[i]));
}
// CHECK: atomic.add global bytes
// CHECK-SAME: ; shared: a loop, checked
