//! stage planned
// A plain kernel runs two machine vectors at once, here of 8 lanes each. It has nothing to yield for or to poll, and
// only one lane is worth a try, as for every kernel.
kernel void k(global float* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK: lanes: 16, as several machine vectors hide each other's latency
// CHECK: geometry: along dimension 0 of the range
// CHECK-NOT: $(=tiles|coroutines|polls|candidate: lanes)
// CHECK: candidate: lanes 1
// CHECK-NOT: candidate: lanes
// CHECK: general version:
