//! stage planned
// All accesses to a buffer must be the same blind update. Only `blind` has neither a load, nor two operations, nor
// two widths.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void k(global int* read, global int* operations, global int* widths, global int* blind) {
    int key = read[get_global_id(0)];
    atomic_inc(&read[key]);
    atomic_inc(&operations[key]);
    atomic_or(&operations[key + 1], 1);
    atomic_inc(&widths[key]);
    atom_inc((global long*)widths + key);
    atomic_inc(&blind[key]);
}
// CHECK-NOT: privatized
// CHECK: privatized: blind
// CHECK-NOT: privatized
