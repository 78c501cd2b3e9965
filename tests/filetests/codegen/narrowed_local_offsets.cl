//! stage generated
//! local 64
// Offsets into local memory are checked at 64 bits, and are then known to be small.
kernel void k(global const int2* places, global float* out, local float (*tile)[32]) {
    int2 place = places[get_global_id(0)];
    tile[0][get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[place.y][place.x];
}
// CHECK: icmp ult $(=<\d+ x i64>)
// CHECK: $(=trunc <\d+ x i64> %\w+ to <\d+ x i32>)
