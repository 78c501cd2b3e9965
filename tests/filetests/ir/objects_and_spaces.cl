//! stage imported
// A pointer becomes an object and an offset in bytes. Constant memory is read as global memory is.
constant int table[4] = {1, 2, 4, 8};

kernel void k(global int* out, local int* scratch, int j) {
    local int tile[16];
    int own[8];
    own[j] = table[j];
    tile[j] = own[3];
    scratch[2] = tile[1];
    out[5] = scratch[j];
}
// CHECK-DAG: out, global argument
// CHECK-DAG: scratch, local argument
// CHECK-DAG: table, 16 constant bytes
// CHECK-DAG: tile, 64 local bytes
// CHECK-DAG: own, 32 private bytes
// CHECK: load global table[$V]
// CHECK: load private own[12]
// CHECK: load local tile[4]
// CHECK: store local scratch[8]
// CHECK: store global out[20]
