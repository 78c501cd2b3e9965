uint xorshift(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

// Counts the darts that land in a quarter circle.
__kernel void monte_carlo(__global const uint *seeds, __global int *hits, int darts, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    uint state = seeds[i];
    int inside = 0;
    for (int dart = 0; dart < darts; dart++) {
        float x = (xorshift(&state) >> 21) / 2048.0f;
        float y = (xorshift(&state) >> 21) / 2048.0f;
        if (x * x + y * y < 1.0f) inside++;
    }
    hits[i] = inside;
}
