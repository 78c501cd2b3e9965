//! stage planned
// Shifts and masks split an index into long rows as a division does, and high bits that are set or flipped leave a
// column's stride as it is.
kernel void k(global uint* a, global uint* b, global uint* c, global uint* d, global uint* e) {
    uint i = get_global_id(0);
    a[i] = i >> 8;
    b[i] = i & ~255;
    c[i] = i & 255;
    d[i] = i ^ 256;
    e[i] = ~i;
}
// CHECK: lshr $V, 8 $(= *); likely stride 0
// CHECK: and $V, $(=\d{4,}|-256) $(= *); likely stride 0
// CHECK: and $V, 255 $(= *); likely stride 1
// CHECK: xor $V, 256 $(= *); likely stride 1
// CHECK: xor $V, -1 $(= *); likely stride -1
