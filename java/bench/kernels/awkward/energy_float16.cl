// Each work-item sums the squares of several wide vectors, which lie a group apart.
__kernel void energy_float16(__global const float16 *samples, __global float *energies, int fetches)
{
    int i = get_group_id(0) * get_local_size(0) * fetches + get_local_id(0);
    float16 sum = 0.0f;
    for (int k = 0; k < fetches; k++, i += get_local_size(0)) sum += samples[i] * samples[i];

    float8 eight = sum.lo + sum.hi;
    float4 four = eight.lo + eight.hi;
    energies[get_global_id(0)] = four.x + four.y + four.z + four.w;
}
