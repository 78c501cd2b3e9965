// Functions of a few instructions, which libclc makes longer than OpenCL requires.

#include "common.h"

// Beyond 24 bits the result is ours to choose, and a plain product keeps an index's stride visible.
BUILTIN int mul24(int x, int y) { return x * y; }
BUILTIN uint mul24(uint x, uint y) { return x * y; }
BUILTIN int mad24(int x, int y, int z) { return x * y + z; }
BUILTIN uint mad24(uint x, uint y, uint z) { return x * y + z; }

// a mod b, for a quotient so small that its rounding can only make it one too large. Every step is exact.
#define FMOD(T, largest_quotient)                                                                                      \
  HELPER T small_fmod(T a, T b) {                                                                                      \
    T rest = FMA(-FLOOR(a / b), b, a);                                                                                 \
    return a < b ? a : rest < 0 ? rest + b : rest;                                                                     \
  }                                                                                                                    \
  BUILTIN T fmod(T x, T y) {                                                                                           \
    T a = ABS(x), b = ABS(y);                                                                                          \
    while (RARELY(a > b * largest_quotient && a < INFINITY && b > 0)) {                                                \
      T multiple = b;                                                                                                  \
      while (a > multiple * largest_quotient)                                                                          \
        multiple *= largest_quotient;                                                                                  \
      a = small_fmod(a, multiple);                                                                                     \
    }                                                                                                                  \
    return WITH_SIGN(small_fmod(a, b), x);                                                                             \
  }

FMOD(float, 0x1p22f)
FMOD(double, 0x1p51)
