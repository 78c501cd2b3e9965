// The atomic_* functions with the 64-bit overloads that the standard gives only to atom_*, and both with overloads for
// generic pointers. Declaring one overload hides all of Clang's, so the standard ones are here too.

#define __joclrs_atomics_on(prefix, space, type)                                                                       \
  type __attribute__((overloadable)) prefix##add(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##sub(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##xchg(volatile space type *, type);                                        \
  type __attribute__((overloadable)) prefix##min(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##max(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##and(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##or(volatile space type *, type);                                          \
  type __attribute__((overloadable)) prefix##xor(volatile space type *, type);                                         \
  type __attribute__((overloadable)) prefix##inc(volatile space type *);                                               \
  type __attribute__((overloadable)) prefix##dec(volatile space type *);                                               \
  type __attribute__((overloadable)) prefix##cmpxchg(volatile space type *, type, type);

#define __joclrs_atomics_named(prefix, space)                                                                          \
  __joclrs_atomics_on(prefix, space, int) __joclrs_atomics_on(prefix, space, unsigned)                                 \
  __joclrs_atomics_on(prefix, space, long) __joclrs_atomics_on(prefix, space, unsigned long)                           \
  float __attribute__((overloadable)) prefix##xchg(volatile space float *, float);

#define __joclrs_atomics_in(space) __joclrs_atomics_named(atomic_, space) __joclrs_atomics_named(atom_, space)

__joclrs_atomics_in(__global)
__joclrs_atomics_in(__local)
#ifdef __opencl_c_generic_address_space
__joclrs_atomics_in(__generic)
#endif
