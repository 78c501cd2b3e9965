//! stage planned
//! local 8
// The whole group is one vector, whose lanes reach a barrier together.
kernel void k(global int* data, local int* tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}
// CHECK: lanes: 8
// CHECK-NOT: coroutines
// CHECK: barrier
