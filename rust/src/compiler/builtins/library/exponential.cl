// Exponentials and hyperbolic functions.

#include "exponential.h"

#define LOG2_OF_10 0x1.a934f0979a371p+1

// base^x, where `step_high + step_low` is the logarithm of 2 to that base.
HELPER float_power reduce(float x, float log2_of_base, float step_high, float step_low, float ln_of_base) {
  float shifted = mul_add(x, log2_of_base, FLOAT_SHIFTER), n = shifted - FLOAT_SHIFTER;
  return (float_power){as_int(shifted) - as_int(FLOAT_SHIFTER), FMA(n, -step_low, FMA(n, -step_high, x)) * ln_of_base};
}

HELPER double_power reduce(double x, double log2_of_base, double step_high, double step_low, double ln_of_base) {
  double shifted = mul_add(x, log2_of_base, DOUBLE_SHIFTER), n = shifted - DOUBLE_SHIFTER;
  return (double_power){(int)as_long(shifted), FMA(n, -step_low, FMA(n, -step_high, x)) * ln_of_base};
}

HELPER float_power power_of_e(float x) { return reduce(x, M_LOG2E_F, LN2_HIGH, LN2_LOW, 1.0f); }
HELPER double_power power_of_e(double x) { return reduce(x, M_LOG2E, M_LN2, 0x1.abc9e3b39803fp-56, 1.0); }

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
