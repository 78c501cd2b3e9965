//! stage planned
// An `int` that may start at any byte is no entry of the table.
constant uchar table[16] = {1, 2, 3};
kernel void k(global int* data) { data[get_global_id(0)] = *(constant int*)(table + data[get_global_id(0)]); }
// CHECK: load global table$(=.*); gather
