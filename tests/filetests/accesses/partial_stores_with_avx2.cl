//! stage planned
//! local 64
// AVX2's masked store is slow, and takes no bytes. In local memory, which no other thread sees, inactive lanes can be
// written back as they were.
kernel void k(global int* words, global char* bytes, local int* tile, int n) {
    int i = get_global_id(0);
    if (i < n) words[i] = 1, bytes[i] = 2, tile[get_local_id(0)] = 3;
}
// CHECK: store global words
// CHECK-SAME: ; contiguous, masked unless full
// CHECK: store global bytes
// CHECK-SAME: ; contiguous, a loop unless full
// CHECK: store local tile
// CHECK-SAME: ; contiguous, blended
