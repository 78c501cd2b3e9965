__kernel void matrix_sum(__global const float *a, __global const float *b, __global float *c, int rows, int columns)
{
    int row = get_global_id(0);
    int column = get_global_id(1);
    if (row < rows && column < columns) c[row * columns + column] = a[row * columns + column] + b[row * columns + column];
}
