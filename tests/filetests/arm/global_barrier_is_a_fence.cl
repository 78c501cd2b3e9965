//! stage assembly
//! cpu neoverse-n1
//! local 64
// Another group may take the flag to mean that the data is there.
kernel void k(global int* data, global int* done) {
    data[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    done[get_group_id(0)] = 1;
}
// CHECK: dmb$(=\s+)ish
