// The atomic_* functions with the 64-bit overloads that the standard gives only to atom_*. Declaring one overload
// hides all of Clang's, so the 32-bit ones are here too.

#define __joclrs_atomics_on(space, type)                                                                               \
  type __attribute__((overloadable)) atomic_add(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_sub(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_xchg(volatile space type *, type);                                         \
  type __attribute__((overloadable)) atomic_min(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_max(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_and(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_or(volatile space type *, type);                                           \
  type __attribute__((overloadable)) atomic_xor(volatile space type *, type);                                          \
  type __attribute__((overloadable)) atomic_inc(volatile space type *);                                                \
  type __attribute__((overloadable)) atomic_dec(volatile space type *);                                                \
  type __attribute__((overloadable)) atomic_cmpxchg(volatile space type *, type, type);

#define __joclrs_atomics_in(space)                                                                                     \
  __joclrs_atomics_on(space, int) __joclrs_atomics_on(space, unsigned)                                                 \
  __joclrs_atomics_on(space, long) __joclrs_atomics_on(space, unsigned long)                                           \
  float __attribute__((overloadable)) atomic_xchg(volatile space float *, float);

__joclrs_atomics_in(__global)
__joclrs_atomics_in(__local)
