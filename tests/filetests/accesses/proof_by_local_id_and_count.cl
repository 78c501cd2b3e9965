//! stage planned
//! local 64
// The local size bounds a local id, and a loop between two constants bounds its counter.
kernel void k(global int* data) {
    local int tile[64];
    int i = get_global_id(0), hash = 0;
    tile[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 64; k++) hash = hash * 31 + tile[k];
    data[i] = hash;
}
// CHECK: store local tile
// CHECK-SAME: proved
// CHECK: load local tile
// CHECK-SAME: ; one place, proved
