//! stage planned
// A kernel that prints is tuned like any other.
kernel void k(global const uint* data, uint divisor) {
    printf("%u\n", data[get_global_id(0)] / divisor);
}
// CHECK: candidate: specialize the argument
