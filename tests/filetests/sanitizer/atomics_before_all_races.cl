//! stage transformed
//! safety sanitize
// The counter is updated before the only access that may race, so it orders nothing and is not followed.
kernel void k(global int* count, global int* list) { list[atomic_inc(count)] = get_global_id(0); }
// CHECK-NOT: call Probe
// CHECK: atomic.add global count
// CHECK: call Probe
