//! stage planned
// Four bytes would leave most of a machine vector empty.
kernel void k(global uchar4* data) {
    data[get_global_id(0)] += (uchar)1;
}
// CHECK: as several machine vectors
