//! stage planned
//! options -cl-std=CL3.0
// As with `atom_min`, each thread may keep a minimum of its own.
// CHECK: privatized
// CHECK-NOT: fence
kernel void k(global atomic_long* depth, global const int* at) {
    atomic_fetch_min_explicit(depth + at[get_global_id(0)], get_global_id(0), memory_order_relaxed);
}
