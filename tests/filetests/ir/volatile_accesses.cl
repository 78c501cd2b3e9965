//! stage imported
// Volatile accesses are marked, and none is merged with another. Such a store may release a lock, so a fence keeps
// it behind what comes before it.
kernel void k(volatile global int* flag) {
    flag[1] = flag[0] + flag[0];
}
// CHECK: load global flag[0] volatile @
// CHECK: load global flag[0] volatile @
// CHECK: fence release
// CHECK-NEXT: store global flag[4], $V volatile @
