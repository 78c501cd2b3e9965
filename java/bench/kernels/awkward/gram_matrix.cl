// Adds the products of all pairs of rows to a matrix, in place.
__kernel void gram_matrix(__global const float *a, __global float *gram, float decay, int rows, int length)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < rows && j < rows) {
        gram[i * rows + j] *= decay;
        for (int k = 0; k < length; k++) gram[i * rows + j] += a[i * length + k] * a[j * length + k];
    }
}
