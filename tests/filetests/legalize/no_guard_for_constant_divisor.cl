//! stage imported
// A constant other than 0 and -1 can't trap, so its guard folds away.
kernel void k(global int* data) {
    data[get_global_id(0)] /= 7;
}
// CHECK-NOT: select
// CHECK: $(quotient=$V): i32 = sdiv $V, 7
// CHECK-NEXT: store global data[$V], $quotient @
