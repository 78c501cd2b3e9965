//! stage imported
// A value leaves its loop through a phi, which is where lanes that left in different iterations are blended. The
// header's own phi takes its next value from the block that repeats the loop.
kernel void k(global int* out, int x) {
    do x = x * x + 3; while (x < 1000);
    *out = x;
}
// CHECK: $(header=$B): loop to $(end=$B)
// CHECK-NEXT: phi $B: $V, $end: $(next=$V)
// CHECK: repeat $header
// CHECK: $(closed=$V): i32 = phi $header: $next
// CHECK: store global out[0], $closed @
