//! stage planned
//! global 60000
//! local 60
//! lanes 8
// The last vector of a group has inactive lanes with the ids 60 to 63. The loop goes one element too far.
kernel void k(global int* data) {
    local int tile[60];
    int i = get_global_id(0), hash = 0;
    tile[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k <= 60; k++) hash = hash * 31 + tile[k];
    data[i] = hash;
}
// CHECK: store local tile
// CHECK-SAME: checked, else
// CHECK: load local tile
// CHECK-SAME: checked, else
