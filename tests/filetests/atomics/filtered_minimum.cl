//! stage planned
// A minimum rarely changes its cell, so a gather first finds the lanes that have something to write.
kernel void k(global int* distances, global int* nodes) {
    int i = get_global_id(0);
    nodes[i] = atomic_min(&distances[nodes[i]], i);
}
// CHECK: atomic.signedmin global distances
// CHECK-SAME: ; shared: a filtered loop, checked
