//! stage assembly
//! cpu neoverse-n1
//! local 64
// One thread runs a whole group.
kernel void k(global int* data, global int* done) {
    data[get_global_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    done[get_group_id(0)] = 1;
}
// CHECK: joclrs_entry:
// CHECK-NOT: dmb
