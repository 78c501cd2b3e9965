#define BOX_WORDS 1024

uint scramble(const uint *boxes, uint x)
{
    return ((boxes[x >> 24] + boxes[256 + ((x >> 16) & 255)]) ^ boxes[512 + ((x >> 8) & 255)]) + boxes[768 + (x & 255)];
}

// A password hash in the manner of bcrypt: a Feistel cipher keeps overwriting its own 4 KiB of tables.
__kernel void key_stretch(__constant uint *firstBoxes, __global const uint *keys, __global uint *hashes, int passes)
{
    uint boxes[BOX_WORDS];
    for (int i = 0; i < BOX_WORDS; i++) boxes[i] = firstBoxes[i];

    uint key = keys[get_global_id(0)], left = key, right = 0;
    for (int pass = 0; pass < passes; pass++) {
        for (int i = 0; i < BOX_WORDS; i += 2) {
            for (int round = 0; round < 8; round++) {
                right ^= scramble(boxes, left) ^ key;
                left ^= scramble(boxes, right) + round;
            }
            boxes[i] = left;
            boxes[i + 1] = right;
        }
    }
    hashes[get_global_id(0)] = left ^ right;
}
