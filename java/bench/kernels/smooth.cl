// The "typical small kernel" of the latency measures. GAIN is pasted in front, so that no build finds it cached.
__kernel void smooth(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float sum = 0.0f;
    for (int j = max(i - 2, 0); j <= min(i + 2, n - 1); j++) sum += in[j] * exp(-0.5f * (j - i) * (j - i));
    out[i] = GAIN * sqrt(sum);
}
