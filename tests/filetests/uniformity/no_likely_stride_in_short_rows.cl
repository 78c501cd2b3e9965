//! stage planned
// Rows this short end within every vector, so no stride is worth a test at run time.
kernel void k(global uint* a, global uint* b, global uint* c, global uint* d, global uint* e) {
    uint i = get_global_id(0);
    a[i] = i / 3;
    b[i] = i % 5;
    c[i] = i >> 2;
    d[i] = i & 3;
    e[i] = i ^ 1;
}
// CHECK: udiv $V, 3 $(= *); varying
// CHECK: urem $V, 5 $(= *); varying
// CHECK: lshr $V, 2 $(= *); varying
// CHECK: and $V, 3 $(= *); varying
// CHECK: xor $V, 1 $(= *); varying
