//! stage planned
// The autotuner leaves a kernel that prints alone, so not even a divisor makes a candidate.
kernel void k(global const uint* data, uint divisor) {
    printf("%u\n", data[get_global_id(0)] / divisor);
}
// CHECK-NOT: candidate
// CHECK: general version:
