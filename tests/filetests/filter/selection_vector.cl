//! stage generated
//! lanes 1
// One load serves 64 work-items, and a loop over bits runs those that are left.
kernel void k(global const int* levels, global int* out, int level) {
    int i = get_global_id(0);
    if (levels[i] == level) out[i] = i;
}
// CHECK: load <64 x i32>
// CHECK: llvm.cttz
// CHECK: store i32
