//! stage planned
// An offset in bytes may be misaligned, and a locked instruction across two cache lines stalls every core.
kernel void k(global char* bytes, global int* offsets) {
    int i = get_global_id(0);
    offsets[i] = atomic_inc((global int*)(bytes + offsets[i]));
}
// CHECK: atomic.add global bytes
// CHECK-SAME: ; shared: a loop, alignment tested
