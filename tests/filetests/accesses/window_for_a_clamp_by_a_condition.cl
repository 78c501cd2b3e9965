//! stage planned
//! local 16
//! lanes 8
// The comparison and the bound differ, so this is no minimum.
kernel void k(global float* out, local float* row, int width, int last) {
    int x = get_local_id(0);
    out[get_global_id(0)] = row[x + 1 < width ? x + 1 : last];
}
// CHECK: load local row$(=.*); if close a permuted window, or gather
