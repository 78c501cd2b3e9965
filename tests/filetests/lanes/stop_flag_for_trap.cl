//! stage planned
// A trap stops the whole launch, so the other work-items must look out for it.
kernel void k(global const int* data) {
    if (data[get_global_id(0)] < 0) __builtin_trap();
}
// CHECK: polls: the stop flag
