//! stage planned
//! local 64
//! safety strict
// Strict mode reports the work-items that miss a barrier, and always polls the stop flag.
kernel void k(void) {
    if (get_local_id(0) < 32) barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: coroutines: one for each vector, with barrier checks
// CHECK: polls: the stop flag
