//! stage planned
//! local 32
//! lanes 8
// Each half of the group counts from 0, so every vector is a run.
kernel void k(global float* out, local float* halves, local float* rows, int width) {
    int x = get_local_id(0);
    out[get_global_id(0)] = halves[x < 16 ? x : x - 16] + rows[x % width];
}
// CHECK: load local halves$(=.*); if even contiguous
// CHECK: load local rows$(=.*); if even contiguous
