//! stage imported
//! specialize value 2
// Only the argument that is named is compiled in, so the loop's count stays unknown.
kernel void k(global int* out, int value, int count) {
    for (int j = 0; j < count; j++) out[j] = value;
}
// CHECK: argument at
// CHECK: loop to
// CHECK: store global out[$V], 2 @
