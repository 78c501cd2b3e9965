//! stage planned
//! speculation always
// Most vectors lie within one row, and then one scalar division gives the row and the column of all lanes.
kernel void k(global uint* out, uint width) {
    uint i = get_global_id(0);
    out[i] = i / width ^ i % 1000;
}
// CHECK: udiv $(=.*); uniform; guard: $V has one quotient by $V
// CHECK: urem $(=.*); stride 1; guard: $V has one quotient by 1000
