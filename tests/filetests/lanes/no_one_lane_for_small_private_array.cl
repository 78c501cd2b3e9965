//! stage planned
//! lanes 8
// A copy of this array for each lane fits the caches.
kernel void k(global int* data) {
    int scratch[200];
    scratch[data[0]] = 1;
    data[get_global_id(0)] = scratch[data[1]];
}
// CHECK: lanes: 8, as the launch asks for them
