//! stage assembly
//! cpu znver4
//! lanes 16
// The lanes that leave need no comparison of their own, and no mask to hand their result on.
kernel void k(global uint* data) {
    uint x = data[get_global_id(0)];
    do x = x * x + 3; while (x > 1000);
    data[get_global_id(0)] = x;
}
// CHECK: vpmulld
// CHECK: $(=vpcmp[a-z]+)
// CHECK-NOT: $(=vpcmp[a-z]+|kxorw|kandnw)
// CHECK: kortestw
