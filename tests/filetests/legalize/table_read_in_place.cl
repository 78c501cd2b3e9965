//! stage imported
// A private array that is only ever a copy of its initialiser is not made: reads go to the constant.
kernel void k(global int* data) {
    int primes[6] = {2, 3, 5, 7, 11, 13};
    data[get_global_id(0)] = primes[data[get_global_id(0)]];
}
// CHECK-NOT: private
// CHECK: 24 constant bytes
// CHECK-NOT: private
