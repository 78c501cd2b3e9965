//! stage imported
// Clang assigns to one component by rewriting the whole vector, which would race with a work-item that assigns to
// another. Only the component is stored.
kernel void k(global int4* point) {
    point->z = 7;
}
// CHECK-NOT: load
// CHECK: store global point[8], 7 @
