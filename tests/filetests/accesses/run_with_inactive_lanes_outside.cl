//! stage planned
//! local 64
// The inactive lanes' places may well lie outside the array, in every group. That must not cost a slow path.
kernel void k(global int* data, local int* tile) {
    int lid = get_local_id(0);
    if (lid < 4) tile[lid * 64] = data[0];
}
// CHECK: store local tile
// CHECK-SAME: ; if inside every 256 bytes
// CHECK-SAME: or scatter
