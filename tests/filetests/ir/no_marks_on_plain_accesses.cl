//! stage imported
// Plain accesses have neither ordering nor fence, and a repeated load is merged with the first, even across lines.
kernel void k(global int* flag) {
    int first = flag[0];
    flag[1] = first + flag[0];
}
// CHECK: load global flag[0] @
// CHECK-NOT: load
// CHECK-NOT: fence
// CHECK: store global flag[4], $V @
