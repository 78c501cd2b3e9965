// A body's mass is in w.
__kernel void nbody(__global const float4 *bodies, __global float4 *accelerations, float softening, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float3 position = bodies[i].xyz;
    float3 acceleration = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - position;
        float inverse = rsqrt(dot(d, d) + softening);
        acceleration += d * (other.w * inverse * inverse * inverse);
    }
    accelerations[i] = (float4)(acceleration, 0.0f);
}
