__kernel void heat(__global const float *u, __global float *next, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int i = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        next[i] = u[i];
    } else {
        next[i] = u[i] + 0.2f * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] - 4.0f * u[i]);
    }
}
