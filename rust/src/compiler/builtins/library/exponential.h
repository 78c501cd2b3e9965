// The cores of the exponentials and logarithms in single precision, which `pow` shares.

#pragma once

#include "common.h"

#define LN2_HIGH 0x1.62e43p-1f
#define LN2_LOW -0x1.05c61p-29f

// The number 2^n e^r, for |r| <= ln(2) / 2.
typedef struct {
  int n;
  float r;
} power;

// e^r - 1
HELPER float excess(float r) {
  return mul_add(r * r, POLYNOMIAL(r, 0x1.fffffep-2f, 0x1.5554aap-3f, 0x1.55567ep-5f, 0x1.122d08p-7f, 0x1.6bec9ap-10f), r);
}

HELPER float two_to(int n) { return as_float((n + 127) << 23); }

// Scales in two steps, so that the result may overflow or be subnormal.
HELPER float evaluate(power p) {
  float first = two_to(p.n >> 1);
  return mul_add(excess(p.r), first, first) * two_to(p.n - (p.n >> 1));
}

// 2^(high + low)
HELPER power power_of_two(float high, float low) {
  float shifted = (high + low) + FLOAT_SHIFTER;
  return (power){as_int(shifted) - as_int(FLOAT_SHIFTER), (high - (shifted - FLOAT_SHIFTER) + low) * LN2_HIGH};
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

// Any logarithm of x, given its value for a positive and finite x.
#define WITH_LOG_LIMITS(x, value) ((x) == 0 ? -INFINITY : (x) < 0 ? NAN : (x) < INFINITY ? (value) : (x))
