//! stage generated
//! local 64
//! lanes 8
// A value that is affine in an id costs less to compute again after a barrier than to keep in the frame.
kernel void k() {
    local int tile[64];
    int x = get_local_id(0), key = (int)get_global_id(0) * 12345;
    tile[x] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[x] += key;
}
// CHECK: mul i32 $(=%\w+), 12345
// CHECK: $(=\nresume:)
// CHECK: mul i32 $(=%\w+), 12345
