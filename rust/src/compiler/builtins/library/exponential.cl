// Exponentials and hyperbolic functions.

#include "exponential.h"

// Keeps a NaN.
#define CLAMP(x, low, high) MIN(high, MAX(low, x))

// base^x, where `step_high + step_low` is the logarithm of 2 to that base.
HELPER power reduce(float x, float log2_of_base, float step_high, float step_low, float ln_of_base) {
  float shifted = mul_add(x, log2_of_base, FLOAT_SHIFTER), n = shifted - FLOAT_SHIFTER;
  return (power){as_int(shifted) - as_int(FLOAT_SHIFTER), FMA(n, -step_low, FMA(n, -step_high, x)) * ln_of_base};
}

HELPER power power_of_e(float x) { return reduce(x, M_LOG2E_F, LN2_HIGH, LN2_LOW, 1); }

BUILTIN float exp(float x) { return evaluate(power_of_e(CLAMP(x, -105.0f, 90.0f))); }
BUILTIN float exp2(float x) { return evaluate(power_of_two(CLAMP(x, -151.0f, 129.0f), -0.0f)); }

BUILTIN float exp10(float x) {
  return evaluate(reduce(CLAMP(x, -46.0f, 39.0f), 0x1.a934fp+1f, 0x1.344136p-2f, -0x1.ec10cp-27f, M_LN10_F));
}

// e^x - 1, for -80 < x < 88.
HELPER float moderate_expm1(float x) {
  power p = power_of_e(x);
  return mul_add(excess(p.r), two_to(p.n), two_to(p.n) - 1);
}

// e^x / 2, which is finite a little longer than e^x.
HELPER float half_of_exp(float x) {
  power p = power_of_e(MIN(91.0f, x));
  return evaluate((power){p.n - 1, p.r});
}

BUILTIN float expm1(float x) {
  if (RARELY(x > 80))
    return exp(x);
  return WITH_SIGN(moderate_expm1(MAX(-20.0f, x)), x);
}

BUILTIN float sinh(float x) {
  if (RARELY(ABS(x) > 80))
    return WITH_SIGN(half_of_exp(ABS(x)), x);
  float t = moderate_expm1(ABS(x));
  return WITH_SIGN(0.5f * (t + t / (t + 1)), x);
}

BUILTIN float cosh(float x) {
  float h = half_of_exp(ABS(x));
  return h + 0.25f / h;
}

BUILTIN float tanh(float x) {
  float t = moderate_expm1(2 * MIN(10.0f, ABS(x)));
  return WITH_SIGN(t / (t + 2), x);
}

// Gives 0 from 2^-126.5 down, and infinity from 2^127.5 up.
BUILTIN float native_exp2(float x) {
  power p = power_of_two(CLAMP(x, -127.0f, 128.0f), -0.0f);
  return (1 + excess(p.r)) * two_to(p.n);
}

BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * 0x1.a934fp+1f); }

ALSO_AS(half_exp, exp)
ALSO_AS(half_exp2, exp2)
ALSO_AS(half_exp10, exp10)

// base^x in double precision, by the same steps.
HELPER double raise(double x, double log2_of_base, double step_high, double step_low, double ln_of_base) {
  double shifted = mul_add(x, log2_of_base, DOUBLE_SHIFTER), n = shifted - DOUBLE_SHIFTER;
  double r = FMA(n, -step_high, x);
  r = (step_low == 0 ? r : FMA(n, -step_low, r)) * ln_of_base;
  double tail = POLYNOMIAL(r, 0x1.0000000000008p-1, 0x1.55555555554f7p-3, 0x1.5555555550b77p-5, 0x1.1111111128ec3p-7,
                           0x1.6c16c183fb81ep-10, 0x1.a01a0123be8d8p-13, 0x1.a01999a978a2ap-16, 0x1.71df3249014a0p-19,
                           0x1.28ae697298c0cp-22, 0x1.ad6fe347a9871p-26);
  // Twice the bias keeps the exponent positive: AVX2 has no arithmetic shift of 64 bits.
  ulong biased = as_ulong(shifted) - as_ulong(DOUBLE_SHIFTER) + 2 * 1023;
  double first = as_double(biased / 2 << 52), second = as_double((biased - biased / 2) << 52);
  return mul_add(mul_add(r * r, tail, r), first, first) * second;
}

BUILTIN double exp(double x) { return raise(CLAMP(x, -746.0, 710.0), M_LOG2E, M_LN2, 0x1.abc9e3b39803fp-56, 1); }
BUILTIN double exp2(double x) { return raise(CLAMP(x, -1076.0, 1025.0), 1, 1, 0, M_LN2); }

BUILTIN double exp10(double x) {
  return raise(CLAMP(x, -325.0, 309.0), 0x1.a934f0979a371p+1, 0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59, M_LN10);
}
