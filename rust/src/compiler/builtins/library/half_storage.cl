// vload_half, vstore_half and their vector and aligned forms.

#include "rounding.h"

// Not inlined here: there are hundreds of overloads, each with up to 16 calls.
static float widen(ushort bits) { return from_half(bits); }

#define NARROW(suffix, mode, T)                                                                                        \
  static BUILTIN ushort narrow##suffix(T x) { return to_half(x, mode); }
EACH_ROUNDING(NARROW, NEAREST, float)
EACH_ROUNDING(NARROW, NEAREST, double)

#define EACH_COMPONENT(width) _Pragma("unroll") for (int i = 0; i < width; ++i)

#define LOAD(name, width, stride, space)                                                                               \
  BUILTIN float##width name##width(size_t offset, const space half *p) {                                               \
    float##width result = 0;                                                                                           \
    EACH_COMPONENT(width) result[i] = widen(((const space ushort *)p)[offset * stride + i]);                           \
    return result;                                                                                                     \
  }

#define STORE(suffix, mode, name, T, width, stride, space)                                                             \
  BUILTIN void name##width##suffix(T##width data, size_t offset, space half *p) {                                      \
    EACH_COMPONENT(width) ((space ushort *)p)[offset * stride + i] = narrow##suffix(data[i]);                          \
  }

#define STORE_SCALAR(suffix, mode, name, T, space)                                                                     \
  BUILTIN void name##suffix(T data, size_t offset, space half *p) {                                                    \
    ((space ushort *)p)[offset] = narrow##suffix(data);                                                                \
  }

#define EACH_WIDTH(define, name, stride_of_3, space)                                                                   \
  define(name, 2, 2, space) define(name, 3, stride_of_3, space) define(name, 4, 4, space) define(name, 8, 8, space)    \
  define(name, 16, 16, space)

#define LOADS(name, stride_of_3, space)                                                                                \
  BUILTIN float name(size_t offset, const space half *p) { return widen(((const space ushort *)p)[offset]); }          \
  EACH_WIDTH(LOAD, name, stride_of_3, space)

#define STORE_VECTORS(name, width, stride, space)                                                                      \
  EACH_ROUNDING(STORE, NEAREST, name, float, width, stride, space)                                                     \
  EACH_ROUNDING(STORE, NEAREST, name, double, width, stride, space)

#define STORES(name, stride_of_3, space)                                                                               \
  EACH_ROUNDING(STORE_SCALAR, NEAREST, name, float, space)                                                             \
  EACH_ROUNDING(STORE_SCALAR, NEAREST, name, double, space)                                                            \
  EACH_WIDTH(STORE_VECTORS, name, stride_of_3, space)

#define READABLE(space) LOADS(vload_half, 3, space) LOADS(vloada_half, 4, space)
#define WRITABLE(space) READABLE(space) STORES(vstore_half, 3, space) STORES(vstorea_half, 4, space)

READABLE(constant)
WRITABLE(global)
WRITABLE(local)
WRITABLE(private)
