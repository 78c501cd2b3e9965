// Logarithms.

#include "exponential.h"

// (ln(1 + f) - f) / f^2
HELPER float curvature(float f) {
  return POLYNOMIAL(f, -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000426p-2f, 0x1.99a3f4p-3f, -0x1.54276cp-3f, 0x1.227192p-3f,
                    -0x1.0f3762p-3f, 0x1.0848a2p-3f, -0x1.3830cp-4f);
}

// The logarithm to the base in which 2 and e have the given ones.
HELPER float logarithm(float x, factors parts, float log_of_2, float log_of_e) {
  float f = parts.f, tail = f * f * curvature(f);
  float value = mul_add(parts.exponent, log_of_2, mul_add(f, log_of_e, tail * log_of_e));
  return WITH_LOG_LIMITS(x, value);
}

#define LOG10_OF_2 0x1.344136p-2f

BUILTIN float log(float x) { return logarithm(x, factorise(x), M_LN2_F, 1); }
BUILTIN float log2(float x) { return logarithm(x, factorise(x), 1, M_LOG2E_F); }
BUILTIN float log10(float x) { return logarithm(x, factorise(x), LOG10_OF_2, M_LOG10E_F); }

// These take a subnormal for about 2^-127.
BUILTIN float native_log(float x) { return logarithm(x, factorise_normal(x), M_LN2_F, 1); }
BUILTIN float native_log2(float x) { return logarithm(x, factorise_normal(x), 1, M_LOG2E_F); }
BUILTIN float native_log10(float x) { return logarithm(x, factorise_normal(x), LOG10_OF_2, M_LOG10E_F); }

ALSO_AS(half_log, log)
ALSO_AS(half_log2, log2)
ALSO_AS(half_log10, log10)

BUILTIN float log1p(float x) {
  float sum = 1 + x, lost = (x - (sum - 1)) / sum;
  factors parts = factorise_normal(sum);
  float f = parts.f, value = mul_add(parts.exponent, M_LN2_F, f + mul_add(f * f, curvature(f), lost));
  return WITH_LOG_LIMITS(sum, WITH_SIGN(value, x));
}

// In double precision a division pays: ln(1 + f) = 2 atanh(s) for s = f / (2 + f), whose series is half as long.
HELPER double logarithm(double x, double log_of_2, double log_of_e) {
  double_factors parts = factorise(x);
  double f = parts.f, s = f / (2 + f), z = s * s;
  double series = POLYNOMIAL(z, 0x1.5555555555593p-1, 0x1.999999997fb34p-2, 0x1.2492494217869p-2, 0x1.c71c51e805119p-3,
                             0x1.7466462aecfe3p-3, 0x1.39a0f515d08abp-3, 0x1.2f0d8e7f9a9c4p-3);
  double tail = s * mul_add(z, series, -f);
  double value = mul_add(parts.exponent, log_of_2, mul_add(f, log_of_e, tail * log_of_e));
  return WITH_LOG_LIMITS(x, value);
}

BUILTIN double log(double x) { return logarithm(x, M_LN2, 1); }
BUILTIN double log2(double x) { return logarithm(x, 1, M_LOG2E); }
BUILTIN double log10(double x) { return logarithm(x, 0x1.34413509f79ffp-2, M_LOG10E); }
