//! stage planned
// A wide load would mostly read gaps here. A wide store must not write a gap of any size.
kernel void k(global const float* records, global float* pairs) {
    int i = get_global_id(0);
    pairs[2 * i] = records[100 * i];
}
// CHECK: load global records
// CHECK-SAME: ; every 400 bytes, lane by lane,
// CHECK: store global pairs
// CHECK-SAME: ; every 8 bytes, lane by lane, a loop unless full
