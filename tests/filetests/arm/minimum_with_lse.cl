//! stage assembly
//! cpu neoverse-n1
// A 64-bit minimum is one instruction, which both acquires and releases.
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void k(global long* lowest, global ulong* least, global long* data) {
    int i = get_global_id(0);
    data[i] = atom_min(lowest, data[i]) + atom_min(least, i);
}
// CHECK-NOT: $(=__aarch64|__atomic|__sync|ldaxr)
// CHECK: ldsminal$(=\s+x\d+)
// CHECK: lduminal$(=\s+x\d+)
// CHECK-NOT: $(=__aarch64|__atomic|__sync|ldaxr)
