//! stage generated
//! local 64
//! lanes 8
// The product differs by lane, and comes from memory that may change. It crosses the barrier in a slot of the frame.
kernel void k() {
    local int tile[64];
    int x = get_local_id(0), key = tile[x] * 12345;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[x] = key;
}
// CHECK: $(key=%\w+) = mul <8 x i32> $(=%\w+), splat (i32 12345)
// CHECK-NEXT: getelementptr i8, ptr $(frame=%\w+), i64 $(slot=\d+)
// CHECK-NEXT: store <8 x i32> $key,
// CHECK: $(=\nresume:)
// CHECK-NEXT: $(place=%\w+) = getelementptr i8, ptr $frame, i64 $slot
// CHECK-NEXT: load <8 x i32>, ptr $place,
// CHECK-NOT: 12345
