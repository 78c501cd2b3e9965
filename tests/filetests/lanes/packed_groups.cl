//! stage planned
//! global 256 256
//! local 4 4
// A group with a barrier and rows too short for a vector is laid out as one row, so lanes span several rows.
kernel void k(global float* data) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(1) * 256 + get_global_id(0)] *= 3;
}
// CHECK-NOT: lanes: 4,
// CHECK: geometry: each group as one row
