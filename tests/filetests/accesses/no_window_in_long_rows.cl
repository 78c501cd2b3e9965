//! stage planned
//! local 256
//! lanes 8
// Only one vector in 32 has a clamped lane.
kernel void k(global float* out, local float* row, int last) {
    int x = get_local_id(0);
    out[get_global_id(0)] = row[min(x + 1, last)];
}
// CHECK: load local row$(=.*); if even contiguous
