#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// A small dense layer with a rectifier, in half precision throughout.
kernel void half_layer(global const half* in, global const half* weights, global float* out, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    half sum = 0;
    for (int k = 0; k < 16; k++) sum += weights[k] * in[k * n + i];
    out[i] = fmax(sum, 0.0h);
}
