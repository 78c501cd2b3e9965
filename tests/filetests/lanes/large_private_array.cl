//! stage planned
//! lanes 8
// A copy of this array for each lane would swamp the caches, so there is one lane even where more are asked for.
kernel void k(global int* data) {
    int scratch[20000];
    scratch[data[0]] = 1;
    data[get_global_id(0)] = scratch[data[1]];
}
// CHECK: lanes: 1, as its private arrays are large
