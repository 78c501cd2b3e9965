//! stage assembly
//! cpu x86-64
// This CPU would trap on the instruction.
kernel void k(global float* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK-NOT: vzeroupper
// CHECK: mulps
// CHECK-NOT: vzeroupper
