//! stage planned
//! local 4
// Lanes stay within a group that shares a barrier, so there are no more of them than it has work-items in a row.
kernel void k(global float* data) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] *= 3;
}
// CHECK: lanes: 4, as its rows of work-items are short
