#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Multiplies by a stiffness matrix, which has the same number of 3x3 blocks in each row.
__kernel void block_rows(__global const double *blocks, __global const int *columns, __global const double *x,
                         __global double *y, int blocksPerRow, int rows)
{
    int row = get_global_id(0);
    if (row >= rows) return;

    double sum[3] = {0, 0, 0};
    for (int k = 0; k < blocksPerRow; k++) {
        __global const double *block = blocks + 9 * (k * rows + row);
        int column = columns[k * rows + row];
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 3; c++) sum[r] += block[3 * r + c] * x[3 * column + c];
    }
    for (int r = 0; r < 3; r++) y[3 * row + r] = sum[r];
}
