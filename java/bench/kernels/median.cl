__kernel void median(__global const float *in, __global float *out, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    float window[9];
    int count = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            window[count++] = in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)];

    for (int i = 1; i < 9; i++) {
        float value = window[i];
        int j = i;
        while (j > 0 && window[j - 1] > value) {
            window[j] = window[j - 1];
            j--;
        }
        window[j] = value;
    }
    out[y * width + x] = window[4];
}
