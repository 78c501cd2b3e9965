#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__constant int FLOW_X[9] = {-1, 0, 1, -1, 0, 1, -1, 0, 1};
__constant int FLOW_Y[9] = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
__constant double FLOW_SHARE[9] = {1 / 36., 1 / 9., 1 / 36., 1 / 9., 4 / 9., 1 / 9., 1 / 36., 1 / 9., 1 / 36.};

// A lattice Boltzmann step on a torus. A cell's nine populations lie side by side.
__kernel void lattice_flow(__global const double *in, __global double *out, int width, int height, double relaxation)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    double f[9];
    double density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        int from = (y - FLOW_Y[q] + height) % height * width + (x - FLOW_X[q] + width) % width;
        f[q] = in[9 * from + q];
        density += f[q];
        ux += FLOW_X[q] * f[q];
        uy += FLOW_Y[q] * f[q];
    }
    ux /= density;
    uy /= density;

    for (int q = 0; q < 9; q++) {
        double along = FLOW_X[q] * ux + FLOW_Y[q] * uy;
        double settled = FLOW_SHARE[q] * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
        out[9 * (y * width + x) + q] = f[q] + relaxation * (settled - f[q]);
    }
}
