//! stage planned
// The loop is known to write all of the array.
kernel void k(global int* data) {
    int i = get_global_id(0), m = data[i];
    int own[1024];
    for (int k = 0; k < 1024; k++) own[k] = m * k;
    data[i] = own[m];
}
// CHECK-NOT: cleared lazily
// CHECK: store private own
