__kernel void grayscale(__global const uchar *rgb, __global uchar *gray)
{
    int i = get_global_id(0);
    gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
