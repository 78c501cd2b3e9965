//! stage planned
//! cpu skylake-avx512
//! local 64
// With mask registers, a masked store is as cheap as any, for each width and in each address space.
kernel void k(global int* words, global char* bytes, local int* tile, int n) {
    int i = get_global_id(0);
    if (i < n) words[i] = 1, bytes[i] = 2, tile[get_local_id(0)] = 3;
}
// CHECK: store global words
// CHECK-SAME: ; contiguous, masked, checked
// CHECK: store global bytes
// CHECK-SAME: ; contiguous, masked, checked
// CHECK: store local tile
// CHECK-SAME: ; contiguous, masked, checked
