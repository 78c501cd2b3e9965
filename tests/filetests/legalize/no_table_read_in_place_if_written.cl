//! stage imported
// A work-item that writes to its table needs a copy of its own.
kernel void k(global int* data, int spoilt) {
    int primes[6] = {2, 3, 5, 7, 11, 13};
    primes[spoilt] = 0;
    data[get_global_id(0)] = primes[data[get_global_id(0)]];
}
// CHECK: store private primes[20], 13 @
// CHECK: load private primes[$V]
