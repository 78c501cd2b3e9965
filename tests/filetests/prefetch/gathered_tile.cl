//! stage planned
//! local 32
// Each round moves on by 128 bytes in many rows, whether lanes are evenly spaced or not. In `near` it stays in one
// cache line for a while, and in `far` it may go anywhere.
kernel void k(global const float4* rows, global const float* even, global const float* near, global const float* far,
              global const int* starts, global float* out, int width, int pitch) {
    local float tile[32];
    int lid = get_local_id(0);
    float sum = 0;
    for (int start = 0; start < width; start += 32) {
        float own = even[lid * 1024 + start];
        own += near[lid * pitch + start / 32];
        own += far[lid * pitch + starts[start]];
        for (int k = 0; k < pitch; k++) own += rows[(lid / 4 + k) * pitch + start / 4 + lid % 4].x;
        tile[lid] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[31 - lid];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
// CHECK: load global even
// CHECK-SAME: prefetch 128 bytes ahead of each lane
// CHECK: load global near
// CHECK-NOT: each lane
// CHECK: load global far
// CHECK-NOT: each lane
// CHECK: load global rows
// CHECK-SAME: prefetch 128 bytes ahead of each lane
