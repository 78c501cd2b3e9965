//! stage planned
//! lanes 8
// One counter starts with a stride, which then doubles, and a sum starts uniform. Only their back edges show that
// both vary.
kernel void k(global int* data, int n) {
    int sum = 0;
    for (int j = get_global_id(0); j < n; j *= 2) data[j] = sum += data[j];
}
// CHECK: loop to
// CHECK-NEXT: = phi $(=.*); varying
// CHECK-NEXT: = phi $(=.*); varying
