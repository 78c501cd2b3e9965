//! stage planned
// Clearing all of it takes a few stores.
kernel void k(global int* data) {
    int i = get_global_id(0), m = data[i];
    int own[32];
    own[m] = i;
    data[i] = own[m / 2];
}
// CHECK-NOT: cleared lazily
// CHECK: store private own
