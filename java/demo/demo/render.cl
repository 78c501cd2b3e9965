#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
// Every operation rounds as it does in Java, so the pictures must be equal.
#pragma OPENCL FP_CONTRACT OFF

// A sample holds depth in its high word and colour in its low word, so the nearest point is the minimum.
#define EMPTY ULONG_MAX

// A point is x, y and z as the camera sees them, with the bits of its colour in w. It covers 2 x 2 samples.
kernel void project(global const float4 *points, int count, volatile global ulong *samples)
{
    int i = get_global_id(0);
    if (i >= count) return;

    float4 point = points[i];
    float scale = (float)((double)FOCAL_LENGTH / point.z);
    int x = (int)(point.x * scale + WIDTH / 2);
    int y = (int)(point.y * scale + HEIGHT / 2);
    if (x < 0 || y < 0 || x >= WIDTH - 1 || y >= HEIGHT - 1) return;

    ulong sample = upsample((uint)(point.z * DEPTH_UNITS), as_uint(point.w));
    for (int corner = 0; corner < 4; corner++)
        atom_min(&samples[(y + corner / 2) * WIDTH + x + corner % 2], sample);
}

// How much light reaches a sample, out of 256: it loses some to each neighbour that is nearer to the camera.
int light(global const ulong *samples, int x, int y, int depth)
{
    int shadow = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int row = clamp(y + dy * SHADOW_STEP + dx, 0, HEIGHT - 1);
            int column = clamp(x + dx * SHADOW_STEP - dy, 0, WIDTH - 1);
            ulong other = samples[row * WIDTH + column];
            if (other != EMPTY) shadow += clamp(depth - (int)(other >> 32), 0, SHADOW_DEPTH);
        }
    }
    return max(256 - shadow * 16 / SHADOW_DEPTH, 40);
}

int3 backdrop(int x, int y)
{
    int dx = x - WIDTH / 2, dy = y - HEIGHT / 2;
    int glow = max(2048 - (dx * dx + 2 * dy * dy) / 1200, 0);
    return (int3)(5, 6, 14) + (int3)(26, 24, 52) * (glow * glow) / (2048 * 2048);
}

// Each pixel is the mean of 2 x 2 shaded samples.
kernel void shade(global const ulong *samples, global int *pixels)
{
    int3 sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = get_global_id(0) * 2 + corner % 2;
        int y = get_global_id(1) * 2 + corner / 2;
        ulong sample = samples[y * WIDTH + x];
        int3 colour = ((int3)((int)sample) >> (int3)(16, 8, 0)) & 255;
        sum += sample == EMPTY ? backdrop(x, y) : colour * light(samples, x, y, sample >> 32) / 256;
    }
    sum /= 4;
    pixels[get_global_id(1) * (WIDTH / 2) + get_global_id(0)] = sum.x << 16 | sum.y << 8 | sum.z;
}
