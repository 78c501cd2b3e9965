//! stage planned
//! speculation always
// Away from the edges a clamp changes no lane, so the index keeps its exact stride.
kernel void k(global int* out, global const int* in, int low, int high) {
    int i = get_global_id(0);
    out[i] = in[min(max(i, low), high)];
}
// CHECK: $(raised=$V): i32 = smax $(=.*); stride 1; guard: $V is at least $V
// CHECK: smin $(=.*); stride 1; guard: $raised is at most $V
