//! stage planned
//! lanes 24
// A number that is asked for is rounded up to a power of two, and ends the search for others.
kernel void k(global int* out, global const int* in) {
    out[get_global_id(0)] = in[in[get_global_id(0)]];
}
// CHECK: lanes: 32, as the launch asks for them
// CHECK-NOT: candidate: lanes
