//! stage planned
// Beside so much arithmetic, one check is not worth a second copy of the loop.
#define MIX h = (h ^ h >> 15) * 0x2c1b3c6d + k;

kernel void k(global uint* data, int n) {
    uint i = get_global_id(0), h = i;
    for (int k = 0; k < n; k++) {
        h += data[k];
        MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX
    }
    data[i] = h;
}
// CHECK: loop to
// CHECK-NOT: versioned
