__kernel void dft(__global const float *signal, __global float2 *spectrum, int n)
{
    int k = get_global_id(0);
    if (k >= n) return;

    float2 sum = 0.0f;
    for (int t = 0; t < n; t++) {
        float angle = -2.0f * M_PI_F * (k * t % n) / n;
        sum += signal[t] * (float2)(cos(angle), sin(angle));
    }
    spectrum[k] = sum;
}
