//! stage planned
//! global 256 256
//! local 64 2
// Only the ids along the lanes' dimension differ between lanes, each by 1 from its neighbour.
kernel void k(global int* out) {
    out[get_global_id(0)] = get_local_id(0) ^ get_global_id(1) ^ get_group_id(0) ^ get_local_id(1);
}
// CHECK-DAG: global_id 0 $(= *); stride 1
// CHECK-DAG: position 0 $(= *); stride 1
// CHECK-DAG: global_id 1 $(= *); uniform
// CHECK-DAG: position 1 $(= *); uniform
// CHECK-DAG: group_id 0 $(= *); uniform
