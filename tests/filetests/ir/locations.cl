//! stage imported
// An access keeps its line, and its file if that is not the main source. One in a built-in has its caller's line.
void mark(global int* out);

kernel void k(global int* out) {
#line 100
    out[0] = 1;
    atomic_inc(out + 1);
    mark(out);
}

#line 20 "marks.h"
void mark(global int* out) { out[2] = 1; }
// CHECK: store global out[0], 1 @100
// CHECK: atomic.add global out[4]
// CHECK-SAME: @101
// CHECK: store global out[8], 1 @marks.h:20
