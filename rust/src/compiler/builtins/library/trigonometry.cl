// Sine, cosine, tangent and arc tangent.

#include "common.h"

// The angle r + quadrant * pi / 2, for |r| <= pi / 4. Only the quadrant's two low bits count.
typedef struct {
  float r;
  uint quadrant;
} float_angle;

typedef struct {
  double r;
  ulong quadrant;
} double_angle;

#define SHARED BUILTIN __attribute__((noinline))
#define HALF_PI_LOW 0x1.1a62633145c07p-54

// The bits of 2 / pi, from 64 places before the point.
static constant ulong TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// The high half of the product, from multiplications that x86 has for vectors.
HELPER ulong high_product(ulong a, ulong b) {
  ulong a_low = (uint)a, b_low = (uint)b, cross = (a >> 32) * b_low + (a_low * b_low >> 32);
  return (a >> 32) * (b >> 32) + (cross >> 32) + ((a_low * (b >> 32) + (uint)cross) >> 32);
}

// Payne and Hanek's reduction, for x >= 1. The bits of 2 / pi before the window only add whole turns.
static double_angle reduce_huge_double(double x) {
  ulong significand = as_ulong(x) << 12 >> 12 | 1ul << 52;
  ulong first_bit = (as_ulong(x) >> 52) - 1013;
  // The window slides to its place, since gathers would take long to compile at every call of `sin`.
  ulong4 words = 0;
  _Pragma("nounroll") for (uint i = 0; i < sizeof TWO_OVER_PI / sizeof(ulong); ++i) {
    ulong4 slid = (ulong4)(words.yzw, TWO_OVER_PI[i]);
    words = i <= first_bit / 64 + 3 ? slid : words;
  }
  ulong3 window = __builtin_elementwise_fshl(words.xyz, words.yzw, (ulong3)first_bit);
  ulong middle = significand * window.y, low = middle + high_product(significand, window.z);
  // Quadrants, with 62 bits after the point in `high` and 64 more in `low`.
  ulong high = significand * window.x + high_product(significand, window.y) + (low < middle);
  long fraction = (long)(high << 2) >> 2;
  double head = fraction, tail = mul_add((double)low, 0x1p-64, (double)(fraction - (long)head));
  double r = FMA(head, M_PI_2, mul_add(head, HALF_PI_LOW, tail * M_PI_2)) * 0x1p-62;
  return (double_angle){r + (x - x), (high - fraction) >> 62};
}

// 2 / pi in pieces of 24 bits, whose product with a float is exact.
static constant double PIECES_OF_TWO_OVER_PI[] = {
    0xa2f983p-24, 0x6e4e44p-48, 0x1529fcp-72, 0x2757d1p-96, 0xf534ddp-120, 0xc0db62p-144, 0x95993cp-168, 0x439041p-192,
    0};

// The same reduction for a float, as a loop without gathers: every call of `sin` pays for compiling it.
static float_angle reduce_huge_float(float x) {
  double fraction = x - x, product;
  uint quadrant = 0;
  for (int i = 0; (product = x * PIECES_OF_TWO_OVER_PI[i]) > 0x1p-60; ++i) {
    double sum = fraction + mul_add(-4.0, RINT(product / 4), product), shifted = sum + DOUBLE_SHIFTER;
    fraction = sum - (shifted - DOUBLE_SHIFTER);
    quadrant += as_ulong(shifted);
  }
  return (float_angle){fraction * M_PI_2, quadrant};
}

// Cody and Waite's reduction, with pi / 2 in three parts.
HELPER float_angle reduce_moderate(float x) {
  float shifted = mul_add(x, M_2_PI_F, FLOAT_SHIFTER), n = shifted - FLOAT_SHIFTER;
  return (float_angle){FMA(n, 0x1.ee59dap-50f, FMA(n, 0x1.777a5cp-25f, FMA(n, -M_PI_2_F, x))), as_uint(shifted)};
}

// These take an x that is not negative. They stay calls, which a sine and a cosine of one angle can share.
SHARED float_angle __joclrs_reduce(float x) {
  float_angle angle = reduce_moderate(x);
  if (RARELY(x > 0x1p17f))
    angle = reduce_huge_float(x);
  return angle;
}

SHARED double_angle __joclrs_reduce(double x) {
  double shifted = mul_add(x, M_2_PI, DOUBLE_SHIFTER), n = shifted - DOUBLE_SHIFTER;
  double_angle angle = {FMA(n, 0x1.f1976b7ed8fbcp-110, FMA(n, -HALF_PI_LOW, FMA(n, -M_PI_2, x))), as_ulong(shifted)};
  if (RARELY(x > 0x1p30))
    angle = reduce_huge_double(x);
  return angle;
}

HELPER float sine_series(float z) { return POLYNOMIAL(z, -0x1.555544p-3f, 0x1.1106fap-7f, -0x1.992b5ep-13f); }

HELPER float cosine_series(float z) {
  return POLYNOMIAL(z, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0bc2p-10f, 0x1.99cae6p-16f);
}

HELPER double sine_series(double z) {
  return POLYNOMIAL(z, -0x1.5555555555549p-3, 0x1.111111110f880p-7, -0x1.a01a019c1267ep-13, 0x1.71de357871dd9p-19,
                    -0x1.ae5e66d306d53p-26, 0x1.5d932ec1b46e0p-33);
}

HELPER double cosine_series(double z) {
  return POLYNOMIAL(z, 1, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c14f91p-10, 0x1.a01a019c844c4p-16,
                    -0x1.27e4f7eac2998p-22, 0x1.1ee9d7b37be79p-29, -0x1.8fa49951be480p-37);
}

#define SINCOS_INTO(space, T)                                                                                          \
  BUILTIN T sincos(T x, space T *cosine) {                                                                             \
    T##_angle angle = __joclrs_reduce(ABS(x));                                                                         \
    *cosine = sine(angle, 1);                                                                                          \
    return times_sign(sine(angle, 0), x);                                                                              \
  }

#define SINE_AND_COSINE(T, Bits, SHIFTER)                                                                              \
  HELPER T times_sign(T value, T x) { return as_##T(as_##Bits(value) ^ (as_##Bits(x) & as_##Bits((T)-0.0))); }         \
  HELPER T sine(T##_angle angle, int more_quadrants) {                                                                 \
    Bits quadrant = angle.quadrant + more_quadrants;                                                                   \
    T r = angle.r, z = r * r, odd = mul_add(r * z, sine_series(z), r), even = cosine_series(z);                        \
    return times_sign(quadrant & 1 ? even : odd, as_##T(quadrant << (8 * sizeof(T) - 2)));                             \
  }                                                                                                                    \
  BUILTIN T sin(T x) { return times_sign(sine(__joclrs_reduce(ABS(x)), 0), x); }                                       \
  BUILTIN T cos(T x) { return sine(__joclrs_reduce(ABS(x)), 1); }                                                      \
  HELPER T##_angle half_turns(T x) {                                                                                   \
    T rest = ABS(x) - 2 * FLOOR(ABS(x) / 2), shifted = 2 * rest + SHIFTER;                                             \
    return (T##_angle){(rest - (shifted - SHIFTER) / 2) * (T)M_PI, as_##Bits(shifted)};                                \
  }                                                                                                                    \
  /* Adding 0 makes a zero positive. */                                                                                \
  BUILTIN T sinpi(T x) { return times_sign(sine(half_turns(x), 0) + 0, x); }                                           \
  BUILTIN T cospi(T x) { return sine(half_turns(x), 1) + 0; }                                                          \
  BUILTIN T tanpi(T x) { return sinpi(x) / cospi(x); }                                                                 \
  SINCOS_INTO(global, T) SINCOS_INTO(local, T) SINCOS_INTO(private, T)

SINE_AND_COSINE(float, uint, FLOAT_SHIFTER)
SINE_AND_COSINE(double, ulong, DOUBLE_SHIFTER)

HELPER float tangent(float_angle angle) {
  float r = angle.r, z = r * r;
  float t = mul_add(r * z, POLYNOMIAL(z, 0x1.5554ccp-2f, 0x1.11317ep-3f, 0x1.b50d54p-5f, 0x1.93d184p-6f, 0x1.6aea62p-9f,
                                      0x1.3a672ap-7f), r);
  float cotangent = -1 / t;
  return angle.quadrant & 1 ? cotangent : t;
}

BUILTIN float tan(float x) { return times_sign(tangent(__joclrs_reduce(ABS(x))), x); }

BUILTIN double tan(double x) {
  double cosine, sine = sincos(x, &cosine);
  return sine / cosine;
}

// These lose accuracy past 2^17. Whatever x is, a sine stays within [-1, 1], as hashes built on it expect.
HELPER float_angle reduce_roughly(float x) {
  float_angle angle = reduce_moderate(x);
  angle.r = MIN(1.0f, MAX(-1.0f, angle.r));
  return angle;
}

BUILTIN float native_sin(float x) { return sine(reduce_roughly(x), 0); }
BUILTIN float native_cos(float x) { return sine(reduce_roughly(x), 1); }
BUILTIN float native_tan(float x) { return tangent(reduce_roughly(x)); }

ALSO_AS(half_sin, sin)
ALSO_AS(half_cos, cos)
ALSO_AS(half_tan, tan)

BUILTIN float atan2(float y, float x) {
  bool is_steep = ABS(y) > ABS(x);
  float t = (is_steep ? ABS(x) : ABS(y)) / (is_steep ? ABS(y) : ABS(x));
  // Two zeros, or two infinities.
  t = ABS(y) != ABS(x) ? t : y == 0 ? 0.0f : 1.0f;
  float z = t * t;
  float series = POLYNOMIAL(z, -0x1.5554dcp-2f, 0x1.9978f4p-3f, -0x1.230ad8p-3f, 0x1.b4e112p-4f, -0x1.355682p-4f,
                            0x1.61fd62p-5f, -0x1.0c2b82p-6f, 0x1.7ed11p-9f);
  // The constant is what M_PI_2_F has too much.
  float angle = is_steep ? M_PI_2_F - (t + mul_add(t * z, series, 0x1.777a5cp-25f)) : mul_add(t * z, series, t);
  return WITH_SIGN(as_int(x) < 0 ? M_PI_F - angle : angle, y);
}

BUILTIN double atan2(double y, double x) {
  bool is_steep = ABS(y) > ABS(x);
  double low = is_steep ? ABS(x) : ABS(y), high = is_steep ? ABS(y) : ABS(x);
  // Their sum must not overflow, nor their product with a constant round as a subnormal does.
  double scale = high > 0x1p1000 ? 0.25 : high < 0x1p-900 ? 0x1p100 : 1;
  bool is_past_eighth = low * scale > high * scale * (M_SQRT2 - 1);
  double t = (is_past_eighth ? (low - high) * scale : low) / (is_past_eighth ? mul_add(low, scale, high * scale) : high);
  // Two zeros, or two infinities.
  t = low == high ? 0 : t;
  double z = t * t;
  double angle = mul_add(t * z, POLYNOMIAL(z, -0x1.555555555553dp-2, 0x1.9999999995864p-3, -0x1.24924922ad9c8p-3,
                                           0x1.c71c70e632c38p-4, -0x1.745cf8e0393ccp-4, 0x1.3b1119500ff8bp-4,
                                           -0x1.10ebb9902d5e2p-4, 0x1.df0f4cc106c12p-5, -0x1.9cd270780a4d5p-5,
                                           0x1.37d406f2280d8p-5, -0x1.2564e967739e5p-6), t);
  angle += is_past_eighth || low == INFINITY ? M_PI_4 : 0;
  angle = is_steep ? M_PI_2 - angle : angle;
  return WITH_SIGN(as_long(x) < 0 ? M_PI - angle : angle, y);
}

BUILTIN float atan(float x) { return atan2(x, 1.0f); }
BUILTIN double atan(double x) { return atan2(x, 1.0); }
