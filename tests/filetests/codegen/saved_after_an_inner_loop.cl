//! stage generated
//! local 64
//! lanes 8
// A value that a loop makes is saved once, at the barrier, and not in each iteration.
kernel void k(int n) {
    local int tile[64];
    int x = get_local_id(0), key = tile[x];
    do key = key * 12345 ^ n; while (--n);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[x] = key;
}
// CHECK: splat (i32 12345)
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store <8 x i32>
