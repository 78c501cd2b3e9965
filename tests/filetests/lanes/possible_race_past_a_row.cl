//! stage planned
//! local 64
// The last load is of the next work-item's row.
// CHECK: as its work-items may race in local memory
kernel void k(local int* t) {
    int l = get_local_id(0);
    for (int k = 1; k <= 64; k++) t[l * 64] += t[l * 64 + k];
}
