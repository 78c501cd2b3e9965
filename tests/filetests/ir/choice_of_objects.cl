//! stage imported
// A choice between pointers is a choice between objects, so the access is still checked against the right one.
kernel void k(global int* even, global int* odd, int step) {
    global int* out = step & 1 ? odd : even;
    out[get_global_id(0)] = step;
}
// CHECK: object $(even=\d+): even
// CHECK: object $(odd=\d+): odd
// CHECK: $(object=$V): i32 = select $V, $even, $odd
// CHECK: store global $object[$V]
