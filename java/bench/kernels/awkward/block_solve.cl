#define SOLVE_SIDE 16
#define SOLVE_AREA (SOLVE_SIDE * SOLVE_SIDE)

// Half of a group solves L X = B, a column each, while the other half solves X U = C, a row each.
// L has a unit diagonal, and shares its block with U.
__kernel void block_solve(__global const float *factors, __global const float *in, __global float *out)
{
    __local float lu[SOLVE_SIDE][SOLVE_SIDE], b[SOLVE_SIDE][SOLVE_SIDE], c[SOLVE_SIDE][SOLVE_SIDE];
    int lid = get_local_id(0);
    int base = get_group_id(0) * 2 * SOLVE_AREA;
    bool lower = lid < SOLVE_SIDE;
    int own = lower ? lid : lid - SOLVE_SIDE;

    for (int r = 0; r < SOLVE_SIDE; r++) {
        if (lower) {
            lu[r][own] = factors[r * SOLVE_SIDE + own];
            b[r][own] = in[base + r * SOLVE_SIDE + own];
        } else {
            c[r][own] = in[base + SOLVE_AREA + r * SOLVE_SIDE + own];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lower) {
        for (int r = 1; r < SOLVE_SIDE; r++)
            for (int k = 0; k < r; k++) b[r][own] -= lu[r][k] * b[k][own];
    } else {
        for (int col = 0; col < SOLVE_SIDE; col++) {
            for (int k = 0; k < col; k++) c[own][col] -= c[own][k] * lu[k][col];
            c[own][col] /= lu[col][col];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int r = 0; r < SOLVE_SIDE; r++) {
        if (lower) out[base + r * SOLVE_SIDE + own] = b[r][own];
        else out[base + SOLVE_AREA + r * SOLVE_SIDE + own] = c[r][own];
    }
}
