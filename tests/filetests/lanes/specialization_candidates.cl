//! stage planned
// A divisor, a factor that spaces lanes apart and a float that steers a branch all make better code as constants. A
// trip count does so only if it is small enough to unroll.
kernel void k(global uint* data, uint divisor, int spacing, float level, int count) {
    int i = get_global_id(0);
    uint x = data[i * spacing] / divisor;
    for (int j = 0; j < count; j++) x = x * x + 1;
    if (level > 0.5f) data[i] = x;
}
// CHECK: candidate: specialize the argument at $(=\d+\n)
// CHECK: candidate: specialize the argument at $(=\d+\n)
// CHECK: candidate: specialize the argument at $(=\d+\n)
// CHECK: candidate: specialize the argument at $(=\d+), if small
