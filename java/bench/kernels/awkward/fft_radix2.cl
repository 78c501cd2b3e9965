// A group transforms one signal in place, with a butterfly for each work-item at each stage.
__kernel void fft_radix2(__global const float2 *in, __global float2 *out, __local float2 *signal, int bits)
{
    int n = 1 << bits, lid = get_local_id(0);
    int base = get_group_id(0) * n;
    for (int i = lid; i < n; i += n / 2) {
        int reversed = 0;
        for (int bit = 0; bit < bits; bit++) reversed |= ((i >> bit) & 1) << (bits - 1 - bit);
        signal[reversed] = in[base + i];
    }

    for (int span = 1; span < n; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int k = lid % span;
        int even = 2 * (lid - k) + k;
        float angle = -M_PI_F * k / span;
        float c = cos(angle), s = sin(angle);
        float2 u = signal[even], v = signal[even + span];
        float2 turned = (float2)(v.x * c - v.y * s, v.x * s + v.y * c);
        signal[even] = u + turned;
        signal[even + span] = u - turned;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = lid; i < n; i += n / 2) out[base + i] = signal[i];
}
