// The cores of the exponentials and logarithms, which `pow` shares.

#pragma once

#include "common.h"

#define LN2_HIGH 0x1.62e43p-1f
#define LN2_LOW -0x1.05c61p-29f
#define DOUBLE_LN2_LOW 0x1.abc9e3b39803fp-56

// The number 2^n e^r, for |r| <= ln(2) / 2.
typedef struct {
  int n;
  float r;
} float_power;

typedef struct {
  int n;
  double r;
} double_power;

// e^r - 1
HELPER float excess(float r) {
  float tail = POLYNOMIAL(r, 0x1.fffffep-2f, 0x1.5554aap-3f, 0x1.55567ep-5f, 0x1.122d08p-7f, 0x1.6bec9ap-10f);
  return mul_add(r * r, tail, r);
}

HELPER double excess(double r) {
  double tail = POLYNOMIAL(r, 0x1.0000000000008p-1, 0x1.55555555554f7p-3, 0x1.5555555550b77p-5, 0x1.1111111128ec3p-7,
                           0x1.6c16c183fb81ep-10, 0x1.a01a0123be8d8p-13, 0x1.a01999a978a2ap-16, 0x1.71df3249014a0p-19,
                           0x1.28ae697298c0cp-22, 0x1.ad6fe347a9871p-26);
  return mul_add(r * r, tail, r);
}

// Scales in two steps, so that the result may overflow or be subnormal.
#define EVALUATE(T)                                                                                                    \
  HELPER T evaluate(T##_power p) {                                                                                     \
    T first = T##_two_to(p.n >> 1);                                                                                    \
    return mul_add(excess(p.r), first, first) * T##_two_to(p.n - (p.n >> 1));                                          \
  }

EVALUATE(float)
EVALUATE(double)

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
HELPER double_power power_of_e(double x) { return reduce(x, M_LOG2E, M_LN2, DOUBLE_LN2_LOW, 1.0); }

// 2^(high + low)
HELPER float_power power_of_two(float high, float low) {
  float shifted = (high + low) + FLOAT_SHIFTER;
  return (float_power){as_int(shifted) - as_int(FLOAT_SHIFTER), (high - (shifted - FLOAT_SHIFTER) + low) * LN2_HIGH};
}

// The number 2^exponent (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
typedef struct {
  float exponent, f;
} factors;

HELPER factors factorise_normal(float x) {
  int exponent = (as_int(x) - as_int(M_SQRT1_2_F)) >> 23;
  return (factors){exponent, as_float(as_int(x) - (exponent << 23)) - 1};
}

HELPER factors factorise(float x) {
  bool is_subnormal = x < FLT_MIN;
  factors parts = factorise_normal(is_subnormal ? x * 0x1p23f : x);
  parts.exponent -= is_subnormal ? 23.0f : 0.0f;
  return parts;
}

typedef struct {
  double exponent, f;
} double_factors;

HELPER double_factors factorise(double x) {
  bool is_subnormal = x < DBL_MIN;
  ulong bits = as_ulong(is_subnormal ? x * 0x1p52 : x);
  ulong biased = (bits + as_ulong(1.0) - as_ulong(M_SQRT1_2)) >> 52;
  double bias = is_subnormal ? 1023.0 + 52 : 1023.0;
  return (double_factors){as_double(as_ulong(DOUBLE_SHIFTER) + biased) - (DOUBLE_SHIFTER + bias),
                          as_double(bits + as_ulong(1.0) - (biased << 52)) - 1};
}

// Any logarithm of x, given its value for a positive and finite x.
#define WITH_LOG_LIMITS(x, value) ((x) == 0 ? -INFINITY : (x) < 0 ? NAN : (x) < INFINITY ? (value) : (x))
