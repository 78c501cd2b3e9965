//! stage imported
//! specialize count 2
// An argument is compiled in before LLVM optimises, so a loop that it counts is unrolled.
kernel void k(global int* out, int value, int count) {
    for (int j = 0; j < count; j++) out[j] = value;
}
// CHECK: $(value=$V): i32 = argument at
// CHECK-NOT: $(=argument at|loop to)
// CHECK: store global out[0], $value @
// CHECK-NEXT: store global out[4], $value @
// CHECK-NEXT: return
