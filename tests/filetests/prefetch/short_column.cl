//! stage generated
//! lanes 8
// Eight rows ahead, a short column would mostly fetch past its end. So its length picks the distance.
kernel void k(global const float* matrix, global float* sums, int width, int height) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < height; y++) sum += matrix[y * width + x];
    sums[x] = sum;
}
// CHECK: $(short=%\d+) = icmp ult i64 $(=%\d+), 256
// CHECK: $(distance=%\d+) = select i1 $short, i64 256, i64 %
// CHECK: $(ahead=%\d+) = getelementptr i8, ptr $(=%\d+), i64 $distance
// CHECK-NEXT: @llvm.prefetch.p0(ptr $ahead,
