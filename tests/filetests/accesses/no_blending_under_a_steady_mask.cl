//! stage planned
//! local 32
//! lanes 8
// The same lanes are active in every iteration, so a loop over them is predicted, and is less code.
kernel void k(global float* data, local float* a, int n) {
    int row = get_local_id(0);
    if (row < 27)
        for (int col = 0; col < n; col++) a[row * 27 + col * col] = data[col];
}
// CHECK: store local a$(=.*); fast copy: if inside every 108 bytes, lane by lane, a loop unless full
