//! stage planned
//! lanes 8
// One vector's rows are few enough for the processor to follow.
kernel void k(global const float* rows, global float* out, int width) {
    float sum = 0;
    for (int x = 0; x < width; x += 32) sum += rows[get_global_id(0) * width + x];
    out[get_global_id(0)] = sum;
}
// CHECK: load global rows
// CHECK-NOT: each lane
// CHECK: store global out
