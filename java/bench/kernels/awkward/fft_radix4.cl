#define FFT_POINTS 256
#define FFT_QUARTER (FFT_POINTS / 4)

float2 complex_product(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void butterfly4(float2 *v)
{
    float2 evenSum = v[0] + v[2], evenDifference = v[0] - v[2];
    float2 oddSum = v[1] + v[3], oddDifference = (v[1] - v[3]).yx * (float2)(1.0f, -1.0f);
    v[0] = evenSum + oddSum;
    v[1] = evenDifference + oddDifference;
    v[2] = evenSum - oddSum;
    v[3] = evenDifference - oddDifference;
}

// Stockham's transform. A work-item holds four points, and trades them through local memory between the stages.
__kernel void fft_radix4(__global const float2 *in, __global float2 *out, __constant float2 *twiddles)
{
    __local float2 exchange[FFT_POINTS];
    int lid = get_local_id(0);
    int base = get_group_id(0) * FFT_POINTS + lid;
    float2 v[4];
    for (int j = 0; j < 4; j++) v[j] = in[base + j * FFT_QUARTER];

    for (int span = 1; span < FFT_POINTS; span *= 4) {
        int k = lid & (span - 1);
        for (int j = 1; j < 4; j++) v[j] = complex_product(v[j], twiddles[j * k * (FFT_QUARTER / span)]);
        butterfly4(v);
        for (int j = 0; j < 4; j++) exchange[4 * (lid - k) + k + j * span] = v[j];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 4; j++) v[j] = exchange[lid + j * FFT_QUARTER];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int j = 0; j < 4; j++) out[base + j * FFT_QUARTER] = v[j];
}
