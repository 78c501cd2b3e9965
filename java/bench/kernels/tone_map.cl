__kernel void tone_map(__global const float4 *radiance, __global float4 *display, float exposure, float gamma)
{
    int i = get_global_id(0);
    float4 mapped = 1.0f - exp(-exposure * radiance[i]);
    display[i] = pow(mapped, (float4)(1.0f / gamma));
}
