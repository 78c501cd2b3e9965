// OpenCL C 2.0's atomic functions, and those of cl_ext_float_atomics.
//
// Each has the widest scope. Only a store is cheaper for a weaker order, so the others have the strongest.

#include "common.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define ORDER __ATOMIC_SEQ_CST

// The three forms of a function, whose `body` may read `order`.
#define WITH_ORDERS(Result, name, body, ...)                                                                           \
  BUILTIN Result name##_explicit(__VA_ARGS__, memory_order order, memory_scope scope) { body; }                        \
  BUILTIN Result name##_explicit(__VA_ARGS__, memory_order order) { body; }                                            \
  BUILTIN Result name(__VA_ARGS__) {                                                                                   \
    __attribute__((unused)) memory_order order = memory_order_seq_cst;                                                 \
    body;                                                                                                              \
  }

#define STORE(place, value)                                                                                            \
  order == memory_order_seq_cst ? __atomic_store_n(place, value, ORDER)                                                \
                                : __atomic_store_n(place, value, __ATOMIC_RELEASE)

// `expected` is written only on failure, since after a success another work-item may own it.
#define COMPARE_EXCHANGE(name, T, Bits)                                                                                \
  BUILTIN bool name(volatile atomic_##T *p, T *expected, T desired) {                                                  \
    Bits wanted = as_##Bits(*expected), found = __sync_val_compare_and_swap((Bits *)p, wanted, as_##Bits(desired));    \
    if (found != wanted)                                                                                               \
      *expected = as_##T(found);                                                                                       \
    return found == wanted;                                                                                            \
  }                                                                                                                    \
  BUILTIN bool name##_explicit(volatile atomic_##T *p, T *expected, T desired, memory_order on_success,                \
                               memory_order on_failure) {                                                              \
    return name(p, expected, desired);                                                                                 \
  }                                                                                                                    \
  BUILTIN bool name##_explicit(volatile atomic_##T *p, T *expected, T desired, memory_order on_success,                \
                               memory_order on_failure, memory_scope scope) {                                          \
    return name(p, expected, desired);                                                                                 \
  }

#define ANY_TYPE(T, Bits)                                                                                              \
  BUILTIN void atomic_init(volatile atomic_##T *p, T value) { *(T *)p = value; }                                       \
  WITH_ORDERS(void, atomic_store, STORE((Bits *)p, as_##Bits(value)), volatile atomic_##T *p, T value)                 \
  WITH_ORDERS(T, atomic_load, return as_##T(__atomic_load_n((Bits *)p, ORDER)), volatile atomic_##T *p)                \
  WITH_ORDERS(T, atomic_exchange, return as_##T(__atomic_exchange_n((Bits *)p, as_##Bits(value), ORDER)),              \
              volatile atomic_##T *p, T value)                                                                         \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, Bits)                                                            \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, Bits)

#define FETCH(operation, space, T, Operand)                                                                            \
  WITH_ORDERS(T, atomic_fetch_##operation, return __atomic_fetch_##operation((space T *)p, operand, ORDER),            \
              volatile space atomic_##T *p, Operand operand)

#define ARITHMETIC(space, T)                                                                                           \
  FETCH(add, space, T, T) FETCH(sub, space, T, T) FETCH(min, space, T, T) FETCH(max, space, T, T)
#define LOGIC(T) FETCH(and, generic, T, T) FETCH(or, generic, T, T) FETCH(xor, generic, T, T)
#define INTEGER(T) ANY_TYPE(T, T) ARITHMETIC(generic, T) LOGIC(T)
#define FLOATING(T, Bits) ANY_TYPE(T, Bits) ARITHMETIC(generic, T) ARITHMETIC(global, T) ARITHMETIC(local, T)

INTEGER(int)
INTEGER(uint)
INTEGER(long)
INTEGER(ulong)
FLOATING(float, uint)
FLOATING(double, ulong)

// An atomic_uintptr_t is moved by a ptrdiff_t.
FETCH(add, generic, ulong, long)
FETCH(sub, generic, ulong, long)

WITH_ORDERS(bool, atomic_flag_test_and_set, return __atomic_exchange_n((int *)p, 1, ORDER), volatile atomic_flag *p)
WITH_ORDERS(void, atomic_flag_clear, STORE((int *)p, 0), volatile atomic_flag *p)
