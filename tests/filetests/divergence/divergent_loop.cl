//! stage planned
// Lanes that leave a loop wait behind it. The block that repeats it tests whether any are left, so its header needn't.
kernel void k(global int* data) {
    int x = data[get_global_id(0)];
    do x = x * x + 3; while (x < 1000);
    data[get_global_id(0)] = x;
}
// CHECK: loop to $(end=$B) $(= *); own mask; others wait at $(exit=$B)
// CHECK: ; divergent
// CHECK-NEXT: $end: $(= *); own mask; skipped if empty
// CHECK: $exit: $(= *); all lanes
