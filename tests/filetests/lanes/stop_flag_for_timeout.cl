//! stage planned
//! timeout
// A launch that may time out polls its stop flag. It is tuned like any other.
kernel void k(global uint* data, uint divisor) {
    data[get_global_id(0)] /= divisor;
}
// CHECK-DAG: polls: the stop flag
// CHECK-DAG: candidate: specialize the argument
