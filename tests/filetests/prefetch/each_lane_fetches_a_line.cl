//! stage generated
//! local 32
//! lanes 2
// Once for a gather, and once for evenly spaced lanes.
kernel void k(global const float* uneven, global const float* even, global float* out, int width, int pitch) {
    local float tile[32];
    int lid = get_local_id(0);
    float sum = 0;
    for (int start = 0; start < width; start += 48) {
        tile[lid] = uneven[lid * pitch + start] + even[lid * 1024 + 2 * start];
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[31 - lid];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
// CHECK: i64 192
// CHECK-NEXT: @llvm.prefetch
// CHECK: i64 192
// CHECK-NEXT: @llvm.prefetch
// CHECK: i64 384
// CHECK-NEXT: @llvm.prefetch
// CHECK: i64 384
// CHECK-NEXT: @llvm.prefetch
