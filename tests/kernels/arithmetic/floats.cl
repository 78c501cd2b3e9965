//! launch functions global=70
//! arg x float[70] = (i - 30) * 0.25
//! expect x within 1e-5 = let v = (i - 30) * 0.25; sin(v) + exp(v) + sqrt(abs(v)) + floor(v) + (v * v + 1)
kernel void functions(global float* x) {
    float v = x[get_global_id(0)];
    x[get_global_id(0)] = sin(v) + exp(v) + sqrt(fabs(v)) + floor(v) + fma(v, v, 1);
}

//! fn escape(c) { let z = 0.0; let n = 0; while n < 30 && z * z < 4.0 { z = z * z + c; n += 1; } n }
//! launch doubles global=70
//! arg x double[70] = 0.25 + i * 0.0078125
//! expect x = escape(0.25 + i * 0.0078125)
kernel void doubles(global double* x) {
    double c = x[get_global_id(0)], z = 0;
    int n = 0;
    for (; n < 30 && z * z < 4; n++) z = z * z + c;
    x[get_global_id(0)] = n;
}

//! launch vectors global=70
//! arg x float[70] = i
//! expect x = [i, 2 * i, 40, -i][i % 4] + (if 2 * i > 100 { 0.5 } else { 0 })
kernel void vectors(global float* x) {
    int i = get_global_id(0);
    float4 v = (float4)(x[i], 2 * x[i], 40, -x[i]);
    x[i] = v[i % 4] + (any(v > 100) ? 0.5f : 0);
}

// A converted integer is never a NaN, and LLVM has other code for an operand of which it knows that.
//! launch extremes_pass_over_a_nan global=70
//! arg x float[70] = 0
//! arg zero float[70] = 0
//! expect x = 15 * (3 * i + 5)
kernel void extremes_pass_over_a_nan(global float* x, global const float* zero) {
    uint i = get_global_id(0);
    float nan = zero[i] / zero[i], number = 3 * i + 5;
    x[i] = fmin(number, nan) + 2 * fmin(nan, number) + 4 * fmax(number, nan) + 8 * fmax(nan, number);
}

// And other code again for a constant, and for each zero.
//! launch constant_extremes_pass_over_a_nan global=70
//! arg x float[70] = 0
//! expect x = 15
kernel void constant_extremes_pass_over_a_nan(global float* x) {
    float nan = x[get_global_id(0)] / x[get_global_id(0)];
    float zeros = fmin(nan, 0.0f) + fmin(nan, -0.0f) + fmax(nan, 0.0f) + fmax(nan, -0.0f);
    x[get_global_id(0)] = zeros + fmin(nan, 7.0f) + fmax(8.0f, nan);
}
