//! stage planned
// Four bytes would leave most of a machine vector empty.
kernel void k(global uchar4* data) {
    uchar v = data[get_global_id(0)].s0;
    data[get_global_id(0)] = (uchar4)(v + 1, v ^ 2, v * 3, v >> 4);
}
// CHECK: as several machine vectors
