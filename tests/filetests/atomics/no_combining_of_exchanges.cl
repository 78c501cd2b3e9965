//! stage planned
// Two exchanges don't make one, so the lanes take turns. Nor can threads' copies of the buffer be merged.
kernel void k(global int* last) {
    atomic_xchg(last, get_global_id(0));
}
// CHECK-NOT: privatized
// CHECK: atomic.swap global last
// CHECK-SAME: ; shared: a loop, checked
