// Code that has the divisor compiled in must round as the code that reads it does.
//! options -cl-fast-relaxed-math

//! launch by_argument global=100
//! arg x float[100] = 5
//! arg d float = 3
//! expect x = 5.0 / 3.0
kernel void by_argument(global float* x, float d) {
    if (d != 0) x[get_global_id(0)] /= d;
}

// A literal is the same in all code, so its reciprocal is used.
//! launch by_literal global=100
//! expect x = 1.66666674613952636
kernel void by_literal(global float* x) { x[get_global_id(0)] /= 3.0f; }

//! launch reassociated global=100
//! arg d float = 16777216
//! expect x = 4
kernel void reassociated(global float* x, float d) {
#pragma clang fp reassociate(on) contract(fast)
    float sum = x[get_global_id(0)] + d;
    x[get_global_id(0)] = sum - d;
}

//! launch zeros global=100
//! arg bits uint[100] = 0x80000000
//! arg d float = 0
//! expect bits = 0
kernel void zeros(global uint* bits, float d) {
    float zero = as_float(bits[get_global_id(0)]);
    bits[get_global_id(0)] = as_uint(__builtin_fmaxf(zero, d)) | as_uint(__builtin_fmaxf(d, zero));
}
