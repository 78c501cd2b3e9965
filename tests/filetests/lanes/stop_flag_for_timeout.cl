//! stage planned
//! timeout
// A launch that may time out polls its stop flag. It is not tuned either.
kernel void k(global uint* data, uint divisor) {
    data[get_global_id(0)] /= divisor;
}
// CHECK: polls: the stop flag
// CHECK-NOT: candidate
