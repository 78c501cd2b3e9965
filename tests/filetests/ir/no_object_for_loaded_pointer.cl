//! stage imported
// An address that comes out of memory can't be traced to an object.
kernel void k(global const ulong* addresses) {
    *(global int*)addresses[0] = 1;
}
// CHECK: store global unknown[$V], 1 @
