//! stage generated
//! lanes 1
//! timeout
// A timeout must also end a launch in which the filter selects no work-item.
kernel void k(global const int* levels, global int* out, int level) {
    int i = get_global_id(0);
    if (levels[i] == level) out[i] = i;
}
// CHECK: load volatile i8
// CHECK: load <64 x i32>
