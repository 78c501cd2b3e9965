//! stage planned
// All lanes leave this loop together, so it has the lanes that it started with, though they part within an iteration.
kernel void k(global int* data, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++)
        if (data[i] > j) data[i] = j;
}
// CHECK: loop to $(end=$B) $(= *); all lanes
// CHECK: ; divergent
// CHECK-NOT: divergent
// CHECK: $end: $(= *); all lanes
// CHECK-NEXT: repeat
