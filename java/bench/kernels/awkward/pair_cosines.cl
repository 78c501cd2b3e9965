// The cosine between the two embeddings of each listed pair.
__kernel void pair_cosines(__global const float *embeddings, __global const int2 *pairs, __global float *cosines,
                           int length, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    __global const float *u = embeddings + pairs[i].x * length;
    __global const float *v = embeddings + pairs[i].y * length;
    float uv = 0.0f, uu = 0.0f, vv = 0.0f;
    for (int k = 0; k < length; k++) {
        uv += u[k] * v[k];
        uu += u[k] * u[k];
        vv += v[k] * v[k];
    }
    cosines[i] = uv / sqrt(uu * vv);
}
