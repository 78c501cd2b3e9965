int pixel(__global const uchar *image, int x, int y, int width, int height)
{
    return image[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

#define AT(dx, dy) pixel(in, x + (dx), y + (dy), width, height)

__kernel void sobel(__global const uchar *in, __global uchar *out, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    int gx = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
    int gy = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
    out[y * width + x] = convert_uchar_sat((abs(gx) + abs(gy)) / 2);
}
