//! stage planned
// The lanes that are still in a loop are all in one iteration, so its counters keep their shapes, even though lanes
// leave at different times. Behind the loop, the count differs.
kernel void k(global int* out, global const int* in, int step) {
    int count = 0;
    for (int j = get_global_id(0); in[j] != 0; j += step) count++;
    out[get_global_id(0)] = count;
}
// CHECK: loop to
// CHECK-DAG: = phi $(=.*); uniform
// CHECK-DAG: = phi $(=.*); stride 1
// CHECK: repeat
// CHECK: = phi
// CHECK-SAME: ; varying
