//! stage planned
// The loop carries 16 values in each lane, which take all the registers already.
kernel void k(global float* data, int n) {
    float16 x = data[get_global_id(0)] + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int j = 0; j < n; j++) x = x * x.s123456789abcdef0 + 1;
    data[get_global_id(0)] = x.s0;
}
// CHECK: lanes: 8, as they fill one machine vector
