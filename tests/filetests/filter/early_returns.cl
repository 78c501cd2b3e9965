//! stage planned
//! lanes 1
// Which work-items have work depends on data, so a branch for each would be mispredicted.
kernel void k(global const uchar* is_due, global int* out, int n) {
    int i = get_global_id(0);
    if (i >= n || !is_due[i]) return;
    out[i] = i;
}
// CHECK: filter: of 64 work-items, those for which $(inside=$V) is true and $(idle=$V) is false
// CHECK: $inside: i1 = icmp slt
// CHECK: load global is_due
// CHECK: $idle: i1 = icmp eq
