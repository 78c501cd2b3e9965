// The digest of each 32-byte message.
__kernel void sha1(__global const uint *messages, __global uint *digests, int n)
{
    int id = get_global_id(0);
    if (id >= n) return;

    uint w[80];
    for (int i = 0; i < 16; i++) w[i] = i < 8 ? messages[id * 8 + i] : 0;
    w[8] = 0x80000000;
    w[15] = 256;
    for (int i = 16; i < 80; i++) w[i] = rotate(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1u);

    const uint h[5] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    uint a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
    for (int i = 0; i < 80; i++) {
        uint f;
        if (i < 20) f = bitselect(d, c, b) + 0x5A827999;
        else if (i < 40) f = (b ^ c ^ d) + 0x6ED9EBA1;
        else if (i < 60) f = ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
        else f = (b ^ c ^ d) + 0xCA62C1D6;
        uint next = rotate(a, 5u) + f + e + w[i];
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = next;
    }
    vstore4((uint4)(h[0] + a, h[1] + b, h[2] + c, h[3] + d), 0, digests + id * 5);
    digests[id * 5 + 4] = h[4] + e;
}
