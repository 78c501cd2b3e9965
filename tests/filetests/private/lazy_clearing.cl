//! stage planned
// A work-item may use little of a large array, so only what the vector before has written is cleared.
kernel void k(global int* data) {
    int i = get_global_id(0), m = data[i];
    int own[4096];
    own[m] = i;
    data[i] = own[m / 2];
}
// CHECK: cleared lazily: own
