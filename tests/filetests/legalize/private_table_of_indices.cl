//! stage imported
// Once the loop is unrolled, the table turns into constants, and the array that it indexes into registers.
kernel void k(global float* data) {
    int reversed[] = {0, 2, 1, 3};
    float held[4];
    data += get_global_id(0);
    for (int i = 0; i < 4; i++) held[i] = data[i * 64];
    for (int i = 0; i < 4; i++) data[i * 64] = held[reversed[i]];
}
// CHECK-NOT: reversed
// CHECK-NOT: held
// CHECK: store global data
// CHECK-NOT: reversed
// CHECK-NOT: held
