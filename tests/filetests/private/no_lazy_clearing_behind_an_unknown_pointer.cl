//! stage planned
// The second store could reach the array, and would raise no high-water mark.
kernel void k(global int* data) {
    int i = get_global_id(0), m = data[i];
    int own[4096];
    own[m] = i;
    *(int*)((ulong)own ^ (ulong)data) = 1;
    data[i] = own[m / 2];
}
// CHECK-NOT: cleared lazily
// CHECK: store private own
