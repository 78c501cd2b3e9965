// Comparisons and selections of `half`. A true scalar is 1 and a true component -1, so each width is written out.

#include "half.h"

#define MAGNITUDE(width) (as_short##width(x) & (short)0x7fff)
#define SMALLEST_NORMAL ((short)0x400)
#define INFINITE ((short)0x7c00)

#define RELATIONAL(width, Truth)                                                                                       \
  BUILTIN Truth##width isequal(half##width x, half##width y) { return x == y; }                                        \
  BUILTIN Truth##width isnotequal(half##width x, half##width y) { return x != y; }                                     \
  BUILTIN Truth##width isgreater(half##width x, half##width y) { return x > y; }                                       \
  BUILTIN Truth##width isgreaterequal(half##width x, half##width y) { return x >= y; }                                 \
  BUILTIN Truth##width isless(half##width x, half##width y) { return x < y; }                                          \
  BUILTIN Truth##width islessequal(half##width x, half##width y) { return x <= y; }                                    \
  BUILTIN Truth##width islessgreater(half##width x, half##width y) { return (x < y) | (x > y); }                       \
  BUILTIN Truth##width isordered(half##width x, half##width y) { return (x == x) & (y == y); }                         \
  BUILTIN Truth##width isunordered(half##width x, half##width y) { return (x != x) | (y != y); }                       \
  BUILTIN Truth##width isfinite(half##width x) { return MAGNITUDE(width) < INFINITE; }                                 \
  BUILTIN Truth##width isinf(half##width x) { return MAGNITUDE(width) == INFINITE; }                                   \
  BUILTIN Truth##width isnan(half##width x) { return MAGNITUDE(width) > INFINITE; }                                    \
  BUILTIN Truth##width isnormal(half##width x) { return isfinite(x) & (MAGNITUDE(width) >= SMALLEST_NORMAL); }         \
  BUILTIN Truth##width signbit(half##width x) { return as_short##width(x) < (short)0; }                                \
  BUILTIN half##width select(half##width x, half##width y, short##width c) { return c ? y : x; }                       \
  BUILTIN half##width select(half##width x, half##width y, ushort##width c) { return as_short##width(c) ? y : x; }     \
  BUILTIN half##width bitselect(half##width x, half##width y, half##width c) {                                         \
    return as_half##width(bitselect(as_short##width(x), as_short##width(y), as_short##width(c)));                      \
  }

RELATIONAL(, int)
EACH_VECTOR_WIDTH(RELATIONAL, short)
