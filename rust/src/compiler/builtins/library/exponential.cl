// Exponentials, hyperbolic functions and error functions.

#include "exponential.h"

#define LOG2_OF_10 0x1.a934f0979a371p+1

BUILTIN float exp(float x) { return evaluate(power_of_e(CLAMP(x, -105.0f, 90.0f))); }
BUILTIN double exp(double x) { return evaluate(power_of_e(CLAMP(x, -746.0, 710.0))); }

BUILTIN float exp2(float x) { return evaluate(power_of_two(CLAMP(x, -151.0f, 129.0f), -0.0f)); }
BUILTIN double exp2(double x) { return evaluate(reduce(CLAMP(x, -1076.0, 1025.0), 1.0, 1.0, 0.0, M_LN2)); }

BUILTIN float exp10(float x) {
  return evaluate(reduce(CLAMP(x, -46.0f, 39.0f), (float)LOG2_OF_10, 0x1.344136p-2f, -0x1.ec10cp-27f, M_LN10_F));
}

BUILTIN double exp10(double x) {
  return evaluate(reduce(CLAMP(x, -325.0, 309.0), LOG2_OF_10, 0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59, M_LN10));
}

// e^x is finite up to `moderate`, and e^x / 2 infinite from `overflow`. Beside 1, e^-40 is nothing.
#define HYPERBOLIC(T, moderate, overflow)                                                                              \
  HELPER T moderate_expm1(T x) {                                                                                       \
    T##_power p = power_of_e(x);                                                                                       \
    return mul_add(excess(p.r), T##_two_to(p.n), T##_two_to(p.n) - 1);                                                 \
  }                                                                                                                    \
  HELPER T half_of_exp(T x) {                                                                                          \
    T##_power p = power_of_e(MIN(overflow, x));                                                                        \
    return evaluate((T##_power){p.n - 1, p.r});                                                                        \
  }                                                                                                                    \
  BUILTIN T expm1(T x) { return RARELY(x > moderate) ? exp(x) : WITH_SIGN(moderate_expm1(MAX(-40, x)), x); }           \
  BUILTIN T sinh(T x) {                                                                                                \
    if (RARELY(ABS(x) > moderate))                                                                                     \
      return WITH_SIGN(half_of_exp(ABS(x)), x);                                                                        \
    T t = moderate_expm1(ABS(x));                                                                                      \
    return WITH_SIGN((t + t / (t + 1)) / 2, x);                                                                        \
  }                                                                                                                    \
  BUILTIN T cosh(T x) {                                                                                                \
    T h = half_of_exp(ABS(x));                                                                                         \
    return h + 0.25f / h;                                                                                              \
  }                                                                                                                    \
  BUILTIN T tanh(T x) {                                                                                                \
    T t = moderate_expm1(MIN(40, 2 * ABS(x)));                                                                         \
    return WITH_SIGN(t / (t + 2), x);                                                                                  \
  }

HYPERBOLIC(float, 88, 91)
HYPERBOLIC(double, 709, 712)

// For an x that is not negative. x^2 is kept as a sum of two floats, since the exponential magnifies its error.
HELPER float positive_erfc(float x) {
  x = MIN(10.1f, x);
  float reciprocal = 1 / (x + 2), square = x * x;
  float_power p = power_of_e(-square);
  p.r -= FMA(x, x, -square);
  float scaled = POLYNOMIAL(mul_add(-4.0f, reciprocal, 1.0f), 0x1.058672p+0f, -0x1.5fd39p-1f, 0x1.1e2d48p-2f,
                            -0x1.2a7a34p-5f, -0x1.5ffc5cp-6f, 0x1.a5e3e6p-8f, 0x1.867754p-9f, -0x1.8be026p-11f,
                            -0x1.e4207p-12f);
  return scaled * reciprocal * evaluate(p);
}

BUILTIN float erfc(float x) {
  float value = positive_erfc(ABS(x));
  return x < 0 ? 2 - value : value;
}

BUILTIN float erf(float x) {
  float near_zero = x * POLYNOMIAL(x * x, 0x1.20dd72p+0f, -0x1.812248p-2f, 0x1.cc9ef8p-4f, -0x1.8f983p-6f);
  // Past 4 the result is 1, and the exponential would turn subnormal, which is slow.
  float far = WITH_SIGN(1 - positive_erfc(MIN(4.0f, ABS(x))), x);
  return ABS(x) < 0.5f ? near_zero : far;
}

// Gives 0 from 2^-126.5 down, and infinity from 2^127.5 up.
BUILTIN float native_exp2(float x) {
  float_power p = power_of_two(CLAMP(x, -127.0f, 128.0f), -0.0f);
  return (1 + excess(p.r)) * float_two_to(p.n);
}

BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * (float)LOG2_OF_10); }

ALSO_AS(half_exp, exp)
ALSO_AS(half_exp2, exp2)
ALSO_AS(half_exp10, exp10)
