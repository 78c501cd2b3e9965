//! stage planned
//! local 16
// A short loop of a group's kernel is unrolled once it has no checks left, be they proved or hoisted.
kernel void k(global float* data, local float* given) {
    local float tile[40];
    float sum = data[get_global_id(0)];
    tile[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 40; k++) sum = sum * tile[k] + k;
    for (int k = 0; k < 36; k++) sum = sum * given[k] + k;
    data[get_global_id(0)] = sum;
}
// CHECK: loop to
// CHECK-SAME: ; all lanes; unrolled 40 times
// CHECK: versioned on 1 range check, else a checked copy; unrolled 36 times
