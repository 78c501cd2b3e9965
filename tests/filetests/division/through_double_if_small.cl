//! stage planned
// A `double` holds only some 64-bit operands, so a test comes first.
kernel void k(global long* data, long n) {
    data[get_global_id(0)] /= n;
}
// CHECK: i64 = sdiv
// CHECK-SAME: ; through double if small
