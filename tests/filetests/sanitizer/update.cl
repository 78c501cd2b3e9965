//! stage transformed
//! safety sanitize
// The store's announcement stands for the load's.
kernel void k(global int* counts, global const int* keys) { counts[keys[get_global_id(0)]]++; }
// CHECK-NOT: call Probe
// CHECK: load global counts
// CHECK: is_update: true
// CHECK-NEXT: store global counts
