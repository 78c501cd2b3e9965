//! stage planned
// Five registers' permutations and blends cost about as much as a gather.
constant int table[33] = {1, 2, 3};
kernel void k(global int* data) { data[get_global_id(0)] = table[data[get_global_id(0)]]; }
// CHECK: load global table$(=.*); gather
