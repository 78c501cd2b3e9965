//! stage planned
//! local 64
// Rows of 32 give work-items 0 and 32 the same column.
// CHECK: as its work-items may race in local memory
kernel void k(global uint* keys, local int* t) {
    int l = get_local_id(0);
    t[(keys[l] & 15) * 32 + l]++;
    keys[l] = t[l];
}
