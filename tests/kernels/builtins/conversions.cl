//! launch saturate global=8
//! arg x float[8] = [0.0 / 0.0, -1e20, 1e20, -0.5, 2.5, 255.5, 2147483648.0, -1.5]
//! arg out long[32]
//! expect out = [0, -2147483648, 2147483647, 0, 2, 255, 2147483647, -1] + [0, 0, 255, 0, 2, 255, 255, 0] + [0, -128, 127, -1, 2, 127, 127, -2] + [1, 1, 1, 1, 1, 1, 1, 1]
kernel void saturate(global float* x, global long* out) {
    int i = get_global_id(0);
    out[i] = convert_int_sat(x[i]);
    out[8 + i] = convert_uchar4_sat_rte((float4)x[i]).w;
    out[16 + i] = convert_char_sat_rtn(x[i]);
    out[24 + i] = convert_int(x[i]) == (int)x[i] && convert_uchar(x[i]) == (uchar)x[i];
}

//! launch directed global=4
//! arg n long[4] = [16777217, -16777217, 16777219, 0x7fffffffffffffff]
//! arg bits uint[16]
//! expect bits = [0x4b800000, 0xcb800000, 0x4b800001, 0x5effffff, 0x4b800001, 0xcb800000, 0x4b800002, 0x5f000000] + [0x4b800000, 0xcb800001, 0x4b800001, 0x5effffff, 0x7f7fffff, 0xff800000, 0x7f7fffff, 0x7f7fffff]
kernel void directed(global long* n, global float* bits) {
    int i = get_global_id(0);
    bits[i] = convert_float_rtz(n[i]);
    bits[4 + i] = convert_float_rtp(n[i]);
    bits[8 + i] = convert_float_rtn(n[i]);
    bits[12 + i] = convert_float_rtn(n[i] * 1e100);
}

// Every half survives the trip through a float, and the midpoint to its neighbour rounds as each mode says.
//! launch halves global=31743
//! arg wrong int[1]
//! expect wrong = 0
kernel void halves(global int* wrong) {
    ushort h = get_global_id(0), in[2] = {h, h + 1}, out[6];
    float2 ends = vload_half2(0, (half*)in);
    float middle = (ends.x + ends.y) / 2;
    vstore_half(-ends.x, 0, (half*)out);
    vstore_half_rte(middle, 1, (half*)out);
    vstore_half2_rtp((float2)(middle, -middle), 1, (half*)out);
    vstore_half_rtz(middle, 4, (half*)out);
    vstore_half(middle * (1 + 0x1p-40), 5, (half*)out);
    if (out[0] != (h | 0x8000) || out[1] != h + h % 2 || out[2] != h + 1 || out[3] != (h | 0x8000) || out[4] != h ||
        out[5] != h + 1 || (h == 0x3c00 && ends.x != 1) || (h == 1 && ends.x != 0x1p-24f))
        atomic_inc(wrong);
}
