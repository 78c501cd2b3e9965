// Functions that libclc gets wrong, mostly for subnormal floats and negative zeros.

#include "common.h"

// The build script gives libclc's own forms of the functions that are wrapped here this prefix.
#define ORIGINAL(symbol) __asm__("__joclrs_libclc" symbol)

#define ODD(name, symbol)                                                                                              \
  double libclc_##name(double) ORIGINAL(symbol);                                                                       \
  BUILTIN double name(double x) { return WITH_SIGN(libclc_##name(x), x); }

ODD(asin, "_Z4asind")
ODD(asinpi, "_Z6asinpid")
ODD(atanpi, "_Z6atanpid")
ODD(erf, "_Z3erfd")

BUILTIN float ldexp(float x, int n) { return x * double_two_to(CLAMP(n, -300, 300)); }

// In up to three steps. The large ones come last, so a step that rounds is the last, or is followed by underflow.
BUILTIN double ldexp(double x, int n) {
  n = CLAMP(n, -2900, 3000);
  int step = n < 0 ? -969 : 1023, steps = n < 0 ? -n / 969 : n / 1023, first = n - steps * step;
  return x * double_two_to(first) * (steps > 1 ? double_two_to(step) : 1) * (steps > 0 ? double_two_to(step) : 1);
}

// Gamma(1 + r) for the fraction r, times or divided by the factors from there to x.
BUILTIN double tgamma(double x) {
  if (x < 0 && x == FLOOR(x))
    return NAN;
  if (!(ABS(x) < 200))
    return x > 0 || x != x ? x * INFINITY : FLOOR(x / 2) == FLOOR(x) / 2 ? 0.0 : -0.0;
  double r = x - RINT(x);
  double reciprocal = POLYNOMIAL(r, 1, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa27p-1, -0x1.5815e8fa270ebp-5,
                                 0x1.5512320b43477p-3, -0x1.59af103c31c5ep-5, -0x1.3b4af282f6a98p-7,
                                 0x1.d919c5263b78fp-8, -0x1.3171139c0733cp-10, -0x1.c364fbab3b1d8p-13,
                                 0x1.0c8ab195debf8p-13, -0x1.51cf2acff8a52p-16, -0x1.503692f2d9159p-20,
                                 0x1.304e220c79b15p-20, -0x1.aee0bfdb34fb8p-23, 0x1.4a7b5277e7089p-28);
  // The product is kept as a sum of two doubles, and scaled down where it is a divisor, which may be huge.
  bool divides = x < r + 1;
  double scale = x < -100 ? 0x1p-300 : 1, high = scale, low = 0;
  for (double factor = divides ? x : x - 1; divides ? factor <= r : factor > r; factor += divides ? 1 : -1) {
    double product = high * factor;
    low = FMA(low, factor, FMA(high, factor, -product));
    high = product;
  }
  double product = high == 0 || ABS(high) == INFINITY ? high : high + low;
  return divides ? 1 / (reciprocal * product) * scale : product / reciprocal;
}

BUILTIN double lgamma(double);
BUILTIN double lgamma_r(double, int *);
BUILTIN double remainder(double, double);
BUILTIN double remquo(double, double, int *);
BUILTIN double rootn(double, int);
BUILTIN double frexp(double, int *);

BUILTIN float lgamma(float x) { return lgamma((double)x); }
BUILTIN float tgamma(float x) { return tgamma((double)x); }
BUILTIN float remainder(float x, float y) { return remainder((double)x, (double)y); }
BUILTIN float rootn(float x, int n) { return rootn((double)x, n); }

// Binary powering, whose error in double precision is far below a float's 16 ulp.
BUILTIN float pown(float x, int n) {
  double square = x, product = 1;
  for (uint bits = n < 0 ? -n : n; bits != 0; bits >>= 1, square *= square)
    product = bits & 1 ? product * square : product;
  return n < 0 ? 1 / product : product;
}

#define THROUGH_DOUBLE(call)                                                                                           \
  int second;                                                                                                          \
  float first = call;                                                                                                  \
  *out = second;                                                                                                       \
  return first;

#define WITH_SECOND_RESULT(space)                                                                                      \
  BUILTIN float frexp(float x, space int *out) { THROUGH_DOUBLE(frexp((double)x, &second)) }                           \
  BUILTIN float lgamma_r(float x, space int *out) { THROUGH_DOUBLE(lgamma_r((double)x, &second)) }                     \
  BUILTIN float remquo(float x, float y, space int *out) { THROUGH_DOUBLE(remquo((double)x, (double)y, &second)) }

WITH_SECOND_RESULT(global)
WITH_SECOND_RESULT(local)
WITH_SECOND_RESULT(generic)
