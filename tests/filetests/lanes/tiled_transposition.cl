//! stage planned
//! global 1024 1024
// Turning the lanes would only swap a scatter for a gather, so they stay. But the vector in the next row scatters to
// the same cache lines, so the rows are run in tiles.
kernel void k(global float* out, global const float* in, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}
// CHECK: geometry: along dimension 0 of the range
// CHECK: tiles:
