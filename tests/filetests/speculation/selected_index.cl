//! stage planned
//! speculation always
// A select on a test for the edge is taken to pick the index, and not the value for the edge.
kernel void k(global int* out, global const int* in, int last) {
    int i = get_global_id(0);
    out[i] = in[i == 0 ? last : i - 1];
}
// CHECK: ; uniform; guard: $V misses 0
// CHECK: select $(=.*); stride 1; guard: $V is selected
