void add_global(volatile __global float *cell, float amount)
{
    union { uint bits; float value; } seen, sum;
    do {
        seen.value = *cell;
        sum.value = seen.value + amount;
    } while (atomic_cmpxchg((volatile __global uint *)cell, seen.bits, sum.bits) != seen.bits);
}

// Shares each particle's mass among the four grid points around it.
__kernel void deposit(__global const float2 *positions, __global const float *masses, __global float *grid, int width,
                      int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float2 corner = floor(positions[i]);
    float2 part = positions[i] - corner;
    __global float *cell = grid + (int)corner.y * width + (int)corner.x;
    add_global(cell, masses[i] * (1 - part.x) * (1 - part.y));
    add_global(cell + 1, masses[i] * part.x * (1 - part.y));
    add_global(cell + width, masses[i] * (1 - part.x) * part.y);
    add_global(cell + width + 1, masses[i] * part.x * part.y);
}
