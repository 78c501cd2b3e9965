//! stage planned
// No work-item can see into `bins`, so each thread may update a copy of its own without atomic instructions.
// Subtractions merge as additions do.
kernel void k(global int* bins, global const int2* moves) {
    int2 move = moves[get_global_id(0)];
    atomic_sub(&bins[move.x], 1);
    atomic_add(&bins[move.y], 1);
}
// CHECK: privatized: bins, by Add
// CHECK: atomic.sub global bins
// CHECK-SAME: ; unshared: unrolled or shared: a loop
// CHECK: atomic.add global bins
// CHECK-SAME: ; unshared: unrolled or shared: a loop
