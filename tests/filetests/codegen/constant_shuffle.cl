//! stage generated
//! options -cl-std=CL3.0
//! local 64
// The lanes that a constant picks are known.
// CHECK: shufflevector <32 x i32> $(=.*) <i32 1, i32 0, i32 3, i32 2
kernel void k(global int* data) { data[get_global_id(0)] = sub_group_shuffle_xor(data[get_global_id(0)], 1); }
