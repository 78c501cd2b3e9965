__kernel void matvec(__global const float *matrix, __global const float *x, __global float *y, uint rows, uint columns)
{
    uint row = get_global_id(0);
    if (row >= rows) return;

    __global const float *entries = matrix + row * columns;
    float sum = 0.0f;
    for (uint k = 0; k < columns; k++) sum += entries[k] * x[k];
    y[row] = sum;
}
