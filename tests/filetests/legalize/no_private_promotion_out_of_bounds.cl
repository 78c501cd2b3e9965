//! stage imported
// LLVM would take a constant index past the end for undefined behaviour. So the array stays in memory, where the
// access is checked.
kernel void k(global int* out, int a, int b) {
    int pair[2] = {a, b};
    pair[1] *= pair[2];
    out[get_global_id(0)] = pair[1];
}
// CHECK: pair, 8 private bytes
// CHECK: load private pair[8]
