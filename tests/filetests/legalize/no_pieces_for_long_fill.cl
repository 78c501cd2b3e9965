//! stage imported
// An array that stays in memory is cleared by a loop, in stores as wide as its elements.
kernel void k(global short* data) {
    short counts[100] = {0};
    counts[data[0]] = 1;
    data[get_global_id(0)] = counts[data[1]];
}
// CHECK: loop to
// CHECK: store private counts[$V], 0 @
// CHECK-NEXT: add $V, 2
// CHECK: repeat
