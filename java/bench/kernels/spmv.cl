// The matrix is in compressed sparse rows.
__kernel void spmv(__global const int *rowStart, __global const int *columns, __global const float *values,
                   __global const float *x, __global float *y, int rows)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (int k = rowStart[row]; k < rowStart[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
