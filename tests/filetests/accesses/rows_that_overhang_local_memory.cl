//! stage planned
//! local 32
//! lanes 8
// The last vector's rows end behind the array. The load reads its inactive lanes all the same; the store must not.
kernel void k(global float* data, local float* a) {
    int row = get_local_id(0);
    if (row < 27)
        for (int col = 1; col <= row; col++) a[row * 27 + col] += data[col];
}
// CHECK: load local a$(=.*); if inside to the last active lane every 108 bytes
// CHECK: store local a$(=.*); if inside every 108 bytes, lane by lane, blended unless full,
// CHECK-SAME: or scatter by 32-bit index $V, checked
