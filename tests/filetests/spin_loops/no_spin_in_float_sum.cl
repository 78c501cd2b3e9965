//! stage transformed
// A retry is lock-free too if it reads the place anew, takes its bits as a float, and may also give up.
kernel void k(volatile global float* sum, float x, int tries) {
    float old;
    do old = *sum;
    while (atomic_cmpxchg((volatile global int*)sum, as_int(old), as_int(old + x)) != as_int(old) && --tries);
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
