//! stage imported
// The code on a way out of a loop is no part of it. It comes after the loop's end, wherever the source has it.
kernel void k(global int* found, global int* seen, int n) {
    for (int j = 0; j < n; j++) {
        if (seen[j]) {
            *found = j;
            return;
        }
        seen[j] = 1;
    }
}
// CHECK: loop to
// CHECK: store global seen
// CHECK: repeat
// CHECK: store global found
