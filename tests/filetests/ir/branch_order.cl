//! stage imported
// Both sides of a branch come before the block where they meet, and the blocks of one side stay together.
kernel void k(global int* a, global int* b, global int* c, int x, int y) {
    if (x) {
        if (y) a[0] = 1;
        a[1] = 2;
    } else {
        if (y > 5) b[0] = 3;
        b[1] = 4;
    }
    c[0] = 5;
}
// Either side may be the first. Each access ends in an `@`, so no other lies between a side's two.
// CHECK: $(=store global (a\[0\][^@]*@[^@]*a\[4\]|b\[0\][^@]*@[^@]*b\[4\]))
// CHECK: $(=store global (a\[0\][^@]*@[^@]*a\[4\]|b\[0\][^@]*@[^@]*b\[4\]))
// CHECK: store global c[0]
