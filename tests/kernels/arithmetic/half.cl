#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Each operation rounds to 11 bits, ties to even, and a product that is added to rounds once with its sum.
//! launch rounds global=4
//! arg in float[4] = [2048, 2050, 3, 65504]
//! arg out float[12]
//! expect out = [2048, 2052, 4, 65504, 2048, 2052, 4, 65504, 2048, 2052, 3.00390625, 1.0 / 0.0]
kernel void rounds(global const float* in, global float* out) {
    int i = get_global_id(0);
    half x = in[i];
    out[i] = x + 1.0h;
    out[4 + i] = (x + 1.0h) + 0x1p-9h;
    out[8 + i] = x * 0x1.004p0h + (i < 2 ? 0.0h : 0x1p-10h) - (i == 0 ? 2.0h : 0.0h);
}

//! launch converts global=4
//! arg in float[4] = [1.0 / 0.0, -1.0 / 0.0, -2.5, 2049]
//! arg whole int[8]
//! expect whole = [2147483647, -2147483648, -2, 2048, 32767, -32768, -3, 2050]
kernel void converts(global const float* in, global int* whole) {
    int i = get_global_id(0);
    whole[i] = (int)(half)in[i];
    whole[4 + i] = convert_short2_sat_rtn(convert_half2_rtp((float2)in[i])).y;
}

//! launch functions global=20
//! arg bits short[80] = 0x4400
//! expect bits = [0x4000, 0x4401, 0x4c00, -1][i % 4]
kernel void functions(global half* bits) {
    half4 x = vload4(get_global_id(0), bits);
    half4 results = (half4)(sqrt(x).x, nextafter(x.y, 5.0h), fma(x, x, 0.0h).z, as_half(isgreater(x, (half4)3).w));
    vstore4(results, get_global_id(0), bits);
}
