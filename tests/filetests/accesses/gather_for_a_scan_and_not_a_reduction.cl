//! stage planned
//! local 64
// A scan's first vector starts before its array. A reduction's runs all lie inside.
kernel void k(global float* data, local float* scanned, local float* reduced, int step) {
    int lid = get_local_id(0);
    if (lid >= step) data[get_global_id(0)] = scanned[lid - step];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (lid < step) data[get_global_id(0)] = reduced[lid + step];
}
// CHECK: load local scanned$(=.*); if inside contiguous, or gather
// CHECK: load local reduced$(=.*); contiguous, checked, else slow path
