//! stage assembly
//! cpu cortex-a72
// A 64-bit minimum is an exclusive pair. It calls no library, which might take a lock.
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void k(global long* lowest, global ulong* least, global long* data) {
    int i = get_global_id(0);
    data[i] = atom_min(lowest, data[i]) + atom_min(least, i);
}
// CHECK-NOT: $(=__aarch64|__atomic|__sync|ld[su]min)
// CHECK: ldaxr$(=\s+x\d+)
// CHECK: stlxr
// CHECK-NOT: $(=__aarch64|__atomic|__sync|ld[su]min)
