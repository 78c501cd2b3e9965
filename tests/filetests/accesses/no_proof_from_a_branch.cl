//! stage planned
// The test bounds the index only in the lanes that pass it, and a proof must hold for the inactive ones too.
constant int table[16] = {2, 3, 5, 7};

kernel void k(global uint* data) {
    uint i = get_global_id(0), x = data[i];
    if (x < 16) data[i] = table[x];
}
// CHECK: load global table
// CHECK-SAME: checked, else
