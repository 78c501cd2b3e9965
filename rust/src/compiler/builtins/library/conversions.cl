// convert_T, with saturation and rounding modes.

#include "rounding.h"

#define EACH_INTEGER(define, ...)                                                                                      \
  define(char, __VA_ARGS__) define(uchar, __VA_ARGS__) define(short, __VA_ARGS__) define(ushort, __VA_ARGS__)          \
  define(int, __VA_ARGS__) define(uint, __VA_ARGS__) define(long, __VA_ARGS__) define(ulong, __VA_ARGS__)

#define IS_SIGNED(T) ((T)-1 < 0)
#define HIGHEST(T) ((T)(ULONG_MAX >> (64 - 8 * sizeof(T) + IS_SIGNED(T))))
#define LOWEST(T) ((T)~HIGHEST(T))
// One more than HIGHEST(T), which every floating-point type F holds exactly.
#define END(T, F) ((F)(HIGHEST(T) / 2 + 1) * 2)

#define ROUNDED(x, mode)                                                                                               \
  (mode == NEAREST ? RINT(x) : mode == UPWARD ? __builtin_elementwise_ceil(x) : mode == DOWNWARD ? FLOOR(x) : x)

#define INTEGER_FROM_INTEGER(suffix, mode, From, To)                                                                   \
  BUILTIN To convert_##To##suffix(From x) { return (To)x; }                                                            \
  BUILTIN To convert_##To##_sat##suffix(From x) {                                                                      \
    From lowest = (From)MAX((long)LOWEST(From), (long)LOWEST(To));                                                     \
    From highest = (From)MIN((ulong)HIGHEST(From), (ulong)HIGHEST(To));                                                \
    return (To)__builtin_elementwise_min(__builtin_elementwise_max(x, lowest), highest);                               \
  }

// Out of range, the plain form gives what a cast does: it saturates, and then cuts an int to a narrower type.
#define INTEGER_FROM_FLOAT(suffix, mode, From, To)                                                                     \
  BUILTIN To convert_##To##_sat##suffix(From x) {                                                                      \
    x = ROUNDED(x, mode);                                                                                              \
    From raised = IS_SIGNED(To) && x != x ? 0 : MAX(x, (From)LOWEST(To));                                              \
    if (sizeof(To) < sizeof(int))                                                                                      \
      return (To)(int)MIN(raised, (From)HIGHEST(To));                                                                  \
    return raised < END(To, From) ? (To)raised : HIGHEST(To);                                                          \
  }                                                                                                                    \
  BUILTIN int convert_int_sat##suffix(From);                                                                           \
  BUILTIN To convert_##To##suffix(From x) {                                                                            \
    return sizeof(To) < sizeof(int) ? convert_int_sat##suffix(x) : convert_##To##_sat##suffix(x);                      \
  }

#define FLOAT_FROM_INTEGER(suffix, mode, From, To, Bits)                                                               \
  BUILTIN To convert_##To##suffix(From x) {                                                                            \
    To nearest = (To)x;                                                                                                \
    if (sizeof(From) < sizeof(To))                                                                                     \
      return nearest;                                                                                                  \
    bool fits = nearest < END(From, To);                                                                               \
    From back = fits ? (From)nearest : x;                                                                              \
    return as_##To(as_##Bits(nearest) + correction(mode, x < 0, !fits || back > x, back < x));                         \
  }

#define FLOAT_FROM_FLOAT(suffix, mode, From, To, Bits)                                                                 \
  BUILTIN To convert_##To##suffix(From x) {                                                                            \
    To nearest = (To)x;                                                                                                \
    if (sizeof(From) <= sizeof(To))                                                                                    \
      return nearest;                                                                                                  \
    return as_##To(as_##Bits(nearest) + correction(mode, x < 0, nearest > x, nearest < x));                            \
  }

#define TO_INTEGER(To, convert, From) EACH_ROUNDING(convert, TOWARD_ZERO, From, To)
#define TO_FLOATS(convert, From)                                                                                       \
  EACH_ROUNDING(convert, NEAREST, From, float, int) EACH_ROUNDING(convert, NEAREST, From, double, long)
#define FROM(From, kind) EACH_INTEGER(TO_INTEGER, INTEGER_FROM_##kind, From) TO_FLOATS(FLOAT_FROM_##kind, From)

FROM(char, INTEGER)
FROM(uchar, INTEGER)
FROM(short, INTEGER)
FROM(ushort, INTEGER)
FROM(int, INTEGER)
FROM(uint, INTEGER)
FROM(long, INTEGER)
FROM(ulong, INTEGER)
FROM(float, FLOAT)
FROM(double, FLOAT)

// A float holds every half, and every integer that is not far beyond the largest half.
#define HALF_FROM(suffix, mode, From, Through)                                                                         \
  BUILTIN half convert_half##suffix(From x) {                                                                          \
    return mode == NEAREST && sizeof(Through) == sizeof(float) ? (half)(float)x                                        \
                                                               : as_half((ushort)to_half((Through)x, mode));           \
  }
#define HALF_FROM_EACH(From, Through) EACH_ROUNDING(HALF_FROM, NEAREST, From, Through)

#define FROM_HALF(suffix, mode, name, To)                                                                              \
  BUILTIN To name##suffix(half x) { return name##suffix((float)x); }
#define INTEGER_FROM_HALF(To, ...)                                                                                     \
  EACH_ROUNDING(FROM_HALF, , convert_##To, To) EACH_ROUNDING(FROM_HALF, , convert_##To##_sat, To)

EACH_INTEGER(HALF_FROM_EACH, float)
HALF_FROM_EACH(half, float)
HALF_FROM_EACH(float, float)
HALF_FROM_EACH(double, double)
EACH_INTEGER(INTEGER_FROM_HALF)
EACH_ROUNDING(FROM_HALF, , convert_float, float)
EACH_ROUNDING(FROM_HALF, , convert_double, double)
