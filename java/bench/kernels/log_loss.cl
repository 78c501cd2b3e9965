#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void log_loss(__global const double *scores, __global const int *labels, __global double *losses)
{
    int i = get_global_id(0);
    double p = 1.0 / (1.0 + exp(-scores[i]));
    losses[i] = labels[i] ? -log(p) : -log(1.0 - p);
}
