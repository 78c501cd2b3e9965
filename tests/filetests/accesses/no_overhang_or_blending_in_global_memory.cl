//! stage planned
//! local 32
//! lanes 8
// A buffer has no slack behind it, and other threads may write an inactive lane's place.
kernel void k(global const float* data, global float* a) {
    int row = get_global_id(0);
    if (row < 27)
        for (int col = 1; col <= row; col++) a[row * 27 + col] += data[col];
}
// CHECK: load global a$(=.*); if inside every 108 bytes
// CHECK: store global a$(=.*); if inside every 108 bytes, lane by lane, a loop unless full
