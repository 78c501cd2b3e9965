//! stage planned
//! speculation always
// Rows whose length is a power of two are split off by shifts and masks. Within one, only the low bits differ.
kernel void k(global uint* out) {
    uint i = get_global_id(0);
    out[i] = (i >> 8) * (i & 511) * (i & ~1023);
}
// CHECK-DAG: lshr $(=.*); uniform; guard: $V differs only in 8 low bits
// CHECK-DAG: and $(=.*); stride 1; guard: $V differs only in 9 low bits
// CHECK-DAG: and $(=.*); uniform; guard: $V differs only in 10 low bits
