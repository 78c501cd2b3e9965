// OpenCL 1.2's atomic functions, under both their names and in both widths.
//
// OpenCL 1.2 promises no order between an atomic and other accesses, but kernels with locks rely on one, so each
// has the strongest.

#include "common.h"

#define ORDER __ATOMIC_SEQ_CST

#define UPDATE(name, intrinsic, space, T)                                                                              \
  BUILTIN T name(volatile space T *p, T operand) { return intrinsic((space T *)p, operand, ORDER); }

#define ATOMICS(prefix, space, T)                                                                                      \
  UPDATE(prefix##add, __atomic_fetch_add, space, T)                                                                    \
  UPDATE(prefix##sub, __atomic_fetch_sub, space, T)                                                                    \
  UPDATE(prefix##and, __atomic_fetch_and, space, T)                                                                    \
  UPDATE(prefix##or, __atomic_fetch_or, space, T)                                                                      \
  UPDATE(prefix##xor, __atomic_fetch_xor, space, T)                                                                    \
  UPDATE(prefix##min, __atomic_fetch_min, space, T)                                                                    \
  UPDATE(prefix##max, __atomic_fetch_max, space, T)                                                                    \
  UPDATE(prefix##xchg, __atomic_exchange_n, space, T)                                                                  \
  BUILTIN T prefix##inc(volatile space T *p) { return __atomic_fetch_add((space T *)p, 1, ORDER); }                    \
  BUILTIN T prefix##dec(volatile space T *p) { return __atomic_fetch_sub((space T *)p, 1, ORDER); }                    \
  BUILTIN T prefix##cmpxchg(volatile space T *p, T expected, T desired) {                                              \
    return __sync_val_compare_and_swap((space T *)p, expected, desired);                                               \
  }

#define ATOMICS_IN(prefix, space)                                                                                      \
  ATOMICS(prefix, space, int)                                                                                          \
  ATOMICS(prefix, space, uint)                                                                                         \
  ATOMICS(prefix, space, long)                                                                                         \
  ATOMICS(prefix, space, ulong)                                                                                        \
  BUILTIN float prefix##xchg(volatile space float *p, float operand) {                                                 \
    return as_float(__atomic_exchange_n((space uint *)p, as_uint(operand), ORDER));                                    \
  }

ATOMICS_IN(atom_, global)
ATOMICS_IN(atom_, local)
ATOMICS_IN(atom_, generic)
ATOMICS_IN(atomic_, global)
ATOMICS_IN(atomic_, local)
ATOMICS_IN(atomic_, generic)
