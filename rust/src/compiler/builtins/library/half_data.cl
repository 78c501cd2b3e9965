// The functions that only move values of `half`, as those on `ushort` do.

#include "half.h"

#define LOAD(width, space)                                                                                             \
  BUILTIN half##width vload##width(size_t offset, const space half *p) {                                               \
    return as_half##width(vload##width(offset, (const space ushort *)p));                                              \
  }

#define LOAD_AND_STORE(width, space)                                                                                   \
  LOAD(width, space)                                                                                                   \
  BUILTIN void vstore##width(half##width data, size_t offset, space half *p) {                                         \
    vstore##width(as_ushort##width(data), offset, (space ushort *)p);                                                  \
  }

EACH_VECTOR_WIDTH(LOAD, constant)
EACH_VECTOR_WIDTH(LOAD_AND_STORE, global)
EACH_VECTOR_WIDTH(LOAD_AND_STORE, local)
EACH_VECTOR_WIDTH(LOAD_AND_STORE, generic)

#define COPY(width, to, from)                                                                                          \
  BUILTIN event_t async_work_group_copy(to half##width *target, const from half##width *source, size_t count,          \
                                        event_t event) {                                                               \
    return async_work_group_copy((to ushort##width *)target, (const from ushort##width *)source, count, event);        \
  }                                                                                                                    \
  BUILTIN event_t async_work_group_strided_copy(to half##width *target, const from half##width *source,                \
                                                size_t count, size_t stride, event_t event) {                          \
    return async_work_group_strided_copy((to ushort##width *)target, (const from ushort##width *)source, count,        \
                                         stride, event);                                                               \
  }

#define COPIES(width, ...)                                                                                             \
  COPY(width, local, global)                                                                                           \
  COPY(width, global, local)                                                                                           \
  BUILTIN void prefetch(const global half##width *p, size_t count) {}

COPIES()
EACH_VECTOR_WIDTH(COPIES)

#define SHUFFLE(to, from)                                                                                              \
  BUILTIN half##to shuffle(half##from x, ushort##to picks) { return as_half##to(shuffle(as_ushort##from(x), picks)); } \
  BUILTIN half##to shuffle2(half##from x, half##from y, ushort##to picks) {                                            \
    return as_half##to(shuffle2(as_ushort##from(x), as_ushort##from(y), picks));                                       \
  }

#define SHUFFLES(from) SHUFFLE(2, from) SHUFFLE(4, from) SHUFFLE(8, from) SHUFFLE(16, from)

SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
