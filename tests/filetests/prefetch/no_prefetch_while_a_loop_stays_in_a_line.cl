//! stage planned
//! local 32
//! lanes 8
// The inner loops take a byte at a time, and would ask for the same lines again and again.
kernel void k(global const uchar* rows, global const uchar* structs, global int* out, int width, int length) {
    local int tile[32];
    int lid = get_local_id(0), sum = 0;
    for (int start = 0; start < width; start += 128) {
        for (int k = 0; k < length; k++) sum = 3 * sum + rows[lid * width + start + k];
        tile[lid] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum = tile[31 - lid];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int k = 0; k < length; k++) sum = 3 * sum + structs[100 * lid + k];
    out[get_global_id(0)] = sum;
}
// CHECK: load global rows
// CHECK-NOT: prefetch
// CHECK: load global structs
// CHECK-NOT: prefetch
// CHECK: store global out
