//! stage imported
// A short fill becomes single stores, each of the byte repeated.
kernel void k(global int* out) {
    __builtin_memset(out, 1, 8);
}
// CHECK-NOT: loop to
// CHECK: store global out[0], 16843009 @
// CHECK: store global out[4], 16843009 @
