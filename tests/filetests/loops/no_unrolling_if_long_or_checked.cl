//! stage planned
//! local 16
// The first loop would get too long. The second would repeat a check and its slow path.
kernel void k(global float* data, global const int* indices) {
    local float tile[1024];
    float sum = data[get_global_id(0)];
    tile[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 1024; k++) sum = sum * tile[k] + k;
    for (int k = 0; k < 36; k++) sum = sum * tile[indices[k]] + k;
    data[get_global_id(0)] = sum;
}
// CHECK: loop to
// CHECK-NOT: unrolled
// CHECK: loop to
// CHECK-NOT: unrolled
