// What every file of the library shares.
//
// A kernel inlines these functions, checks each load and store, and runs work-items in SIMD lanes. So the best
// built-in is scalar code without tables or branches, with its rare cases behind an `if` that no lane takes.

#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)

#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
#define WITH_SIGN __builtin_elementwise_copysign
#define FLOOR __builtin_elementwise_floor
#define RINT __builtin_elementwise_rint

// Each returns its second argument if one is a NaN, and is a single x86 instruction.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Keeps a NaN.
#define CLAMP(x, low, high) MIN(high, MAX(low, x))

// For an n within the range of normal numbers.
HELPER float float_two_to(int n) { return as_float((n + 127) << 23); }
HELPER double double_two_to(int n) { return as_double((ulong)(uint)(n + 1023) << 52); }

// Fused where the CPU can. FMA is always fused, and slow where it can't.
HELPER float mul_add(float a, float b, float c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

HELPER double mul_add(double a, double b, double c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

// c0 + c1 x + c2 x^2 + ...; the coefficients here are minimax fits for relative error.
#define POLYNOMIAL(x, ...)                                                                                             \
  ({                                                                                                                   \
    const __typeof__(x) coefficients[] = {__VA_ARGS__};                                                                \
    int degree = sizeof coefficients / sizeof(x) - 1;                                                                  \
    __typeof__(x) sum = coefficients[degree];                                                                          \
    _Pragma("unroll") for (int i = degree - 1; i >= 0; --i) sum = mul_add(sum, x, coefficients[i]);                    \
    sum;                                                                                                               \
  })

// Added to a small number, these round it to an integer and leave that integer in the low bits of the sum.
#define FLOAT_SHIFTER 0x1.8p23f
#define DOUBLE_SHIFTER 0x1.8p52

// The half_* functions are the full ones, which are cheap enough.
#define ALSO_AS(alias, name) BUILTIN float alias(float x) { return name(x); }
