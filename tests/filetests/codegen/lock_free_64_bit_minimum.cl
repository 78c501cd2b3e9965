//! stage assembly
// A 64-bit minimum is a compare-and-swap loop. It calls no library, which might take a lock.
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void k(global long* lowest, global long* data) {
    int i = get_global_id(0);
    data[i] = atom_min(lowest, data[i]);
}
// CHECK-NOT: $(=__atomic|__sync)
// CHECK: lock$(=\s+)cmpxchgq
// CHECK-NOT: $(=__atomic|__sync)
