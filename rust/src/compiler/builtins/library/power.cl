// Powers and roots.

#include "exponential.h"

// x^y for an x that is not negative. It is a NaN wherever y log(x) is one.
//
// An error in the logarithm is multiplied by up to 150, so the logarithm is kept as a sum of two floats.
HELPER float positive_power(float x, float y) {
  const float scale_high = 0x1.715476p+1f, scale_low = 0x1.4ae0cp-25f; // 2 / ln(2)
  factors parts = factorise(x);
  // log2(1 + f) = 2 atanh(s) / ln(2)
  float f = parts.f, reciprocal = 1 / (2 + f), s = f * reciprocal, z = s * s;
  float s_low = FMA(-s, f, mul_add(-2.0f, s, f)) * reciprocal;
  float high = s * scale_high;
  float low = mul_add(s, scale_low, mul_add(mul_add(s_low, z, s_low), scale_high, FMA(s, scale_high, -high)));
  float log_high = parts.exponent + high;
  float log_low = mul_add(s * z, POLYNOMIAL(z, 0x1.ec70d4p-1f, 0x1.274c36p-1f, 0x1.b9522p-2f),
                          parts.exponent - log_high + high + low);

  float product = y * WITH_LOG_LIMITS(x, log_high);
  float value = evaluate(power_of_two(product, mul_add(y, log_low, FMA(y, log_high, -product))));
  return ABS(product) < 160 ? value : product < 0 ? 0 : product * INFINITY;
}

// Here the factor is up to 750, so the series' second term needs two parts as well.
HELPER double positive_power(double x, double y) {
  const double two_thirds = 2.0 / 3, two_thirds_low = 0x1.5555555555555p-55;
  double_factors parts = factorise(x);
  // ln(1 + f) = 2 s + 2 s^3 / 3 + ...
  double f = parts.f, reciprocal = 1 / (2 + f), s = f * reciprocal, z = s * s, cube = s * z;
  double s_low = FMA(-s, f, mul_add(-2.0, s, f)) * reciprocal;
  double cube_low = mul_add(s, FMA(s, s, -z), FMA(s, z, -cube));
  double second = cube * two_thirds, high = 2 * s + second;
  double rest = POLYNOMIAL(z, two_thirds_low, 0x1.9999999999b33p-2, 0x1.24924924577fep-2, 0x1.c71c722de3d9fp-3,
                           0x1.745ce9b6a2373p-3, 0x1.3b1ef466a7acap-3, 0x1.0f7f20345135ap-3, 0x1.0e4a349075e2bp-3);
  double low = mul_add(cube_low, two_thirds, FMA(cube, two_thirds, -second)) + 2 * mul_add(s_low, z, s_low);
  low = mul_add(cube, rest, low + (2 * s - high + second));
  double whole = parts.exponent * M_LN2, log_high = whole + high;
  low += mul_add(parts.exponent, DOUBLE_LN2_LOW, FMA(parts.exponent, M_LN2, -whole)) + (whole - log_high + high);
  double logarithm = log_high + low, log_low = log_high - logarithm + low;

  double product = y * WITH_LOG_LIMITS(x, logarithm);
  double_power p = power_of_e(product);
  p.r += mul_add(y, log_low, FMA(y, logarithm, -product));
  double value = evaluate(p);
  return ABS(product) < 760 ? value : product < 0 ? 0 : product * INFINITY;
}

#define POWERS(T, Bits)                                                                                                \
  BUILTIN T powr(T x, T y) { return x < 0 ? NAN : positive_power(ABS(x), y); }                                         \
  BUILTIN T pow(T x, T y) {                                                                                            \
    /* By far the most common exponent, and usually a constant. */                                                     \
    if (y == 2)                                                                                                        \
      return x * x;                                                                                                    \
    T value = y == 0 || ABS(x) == 1 ? 1 : positive_power(ABS(x), y);                                                   \
    if (RARELY(as_##Bits(x) < 0)) {                                                                                    \
      bool is_whole = RINT(y) == y, is_odd = is_whole && RINT(0.5f * y) != 0.5f * y;                                   \
      return is_odd ? -value : is_whole || ((x == 0 || x == -INFINITY) && y == y) ? value : NAN;                       \
    }                                                                                                                  \
    return value;                                                                                                      \
  }

POWERS(float, int)
POWERS(double, long)

BUILTIN float native_exp2(float);
BUILTIN float native_log2(float);
BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }
BUILTIN float half_powr(float x, float y) { return powr(x, y); }

BUILTIN float native_sqrt(float x) { return __builtin_elementwise_sqrt(x); }
BUILTIN float native_rsqrt(float x) { return 1 / __builtin_elementwise_sqrt(x); }
BUILTIN float native_recip(float x) { return 1 / x; }
BUILTIN float native_divide(float x, float y) { return x / y; }
BUILTIN float half_divide(float x, float y) { return x / y; }

ALSO_AS(half_sqrt, native_sqrt)
ALSO_AS(half_rsqrt, native_rsqrt)
ALSO_AS(half_recip, native_recip)
