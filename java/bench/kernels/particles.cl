typedef struct {
    float4 position;
    float4 velocity;
} Particle;

__kernel void particles(__global const Particle *in, __global Particle *out, float dt, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    Particle p = in[i];
    p.velocity += (float4)(0.0f, -9.81f, 0.0f, 0.0f) * dt;
    if (p.position.y < 0.0f) p.velocity.y *= -0.8f;
    p.position += p.velocity * dt;
    out[i] = p;
}
