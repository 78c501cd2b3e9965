// The math, common and geometric functions on `half`. A float has enough bits that its result need only be rounded.

#include "half.h"

#define UNARY(name)                                                                                                    \
  BUILTIN half name(half x) { return name((float)x); }
#define BINARY(name)                                                                                                   \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }
#define TERNARY(name)                                                                                                  \
  BUILTIN half name(half x, half y, half z) { return name((float)x, (float)y, (float)z); }
#define WITH_INTEGER(name)                                                                                             \
  BUILTIN half name(half x, int n) { return name((float)x, n); }

UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan) UNARY(atanh) UNARY(atanpi)
UNARY(cbrt) UNARY(ceil) UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(degrees) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2)
UNARY(exp10) UNARY(expm1) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(radians) UNARY(rint) UNARY(round) UNARY(rsqrt) UNARY(sign) UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(sqrt)
UNARY(tan) UNARY(tanh) UNARY(tanpi) UNARY(tgamma) UNARY(trunc)

BINARY(atan2) BINARY(atan2pi) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot) BINARY(max)
BINARY(maxmag) BINARY(min) BINARY(minmag) BINARY(pow) BINARY(powr) BINARY(remainder) BINARY(step)

TERNARY(clamp) TERNARY(mad) TERNARY(mix) TERNARY(smoothstep)
WITH_INTEGER(ldexp) WITH_INTEGER(pown) WITH_INTEGER(rootn)

BUILTIN half fabs(half x) { return ABS(x); }
BUILTIN half copysign(half x, half y) { return WITH_SIGN(x, y); }
BUILTIN half nan(ushort code) { return as_half((ushort)(code | 0x7e00)); }
BUILTIN int ilogb(half x) { return ilogb((float)x); }

// In a double, the sum is exact wherever that could change the rounding.
BUILTIN half fma(half x, half y, half z) { return convert_half((double)x * (double)y + (double)z); }

BUILTIN half nextafter(half x, half y) {
  ushort away_from_zero = (x < y) == (x > 0), bits = as_ushort(x);
  ushort next = x == 0 ? (as_ushort(y) & 0x8000) | 1 : away_from_zero ? bits + 1 : bits - 1;
  return x != x || y != y ? x + y : x == y ? y : as_half(next);
}

#define WITH_SECOND_RESULT(name, space, T, Wide)                                                                       \
  BUILTIN half name(half x, space T *second) {                                                                         \
    Wide wide;                                                                                                         \
    half first = name((float)x, &wide);                                                                                \
    *second = wide;                                                                                                    \
    return first;                                                                                                      \
  }

#define THROUGH_POINTERS(space)                                                                                        \
  WITH_SECOND_RESULT(modf, space, half, float)                                                                         \
  WITH_SECOND_RESULT(sincos, space, half, float)                                                                       \
  WITH_SECOND_RESULT(frexp, space, int, int)                                                                           \
  WITH_SECOND_RESULT(lgamma_r, space, int, int)                                                                        \
  BUILTIN half remquo(half x, half y, space int *quotient) {                                                           \
    int own;                                                                                                           \
    half rest = remquo((float)x, (float)y, &own);                                                                      \
    *quotient = own;                                                                                                   \
    return rest;                                                                                                       \
  }                                                                                                                    \
  BUILTIN half fract(half x, space half *whole) {                                                                      \
    float wide;                                                                                                        \
    half rest = fract((float)x, &wide);                                                                                \
    *whole = wide;                                                                                                     \
    return rest == 1 ? 0x1.ffcp-1h : rest;                                                                             \
  }

THROUGH_POINTERS(global)
THROUGH_POINTERS(local)
THROUGH_POINTERS(generic)

#define GEOMETRIC(width)                                                                                               \
  BUILTIN half dot(half##width p, half##width q) { return dot(convert_float##width(p), convert_float##width(q)); }     \
  BUILTIN half length(half##width p) { return length(convert_float##width(p)); }                                       \
  BUILTIN half##width normalize(half##width p) { return convert_half##width(normalize(convert_float##width(p))); }     \
  BUILTIN half distance(half##width p, half##width q) {                                                                \
    return distance(convert_float##width(p), convert_float##width(q));                                                 \
  }

GEOMETRIC()
GEOMETRIC(2)
GEOMETRIC(3)
GEOMETRIC(4)

BUILTIN half3 cross(half3 p, half3 q) { return convert_half3(cross(convert_float3(p), convert_float3(q))); }
BUILTIN half4 cross(half4 p, half4 q) { return convert_half4(cross(convert_float4(p), convert_float4(q))); }
