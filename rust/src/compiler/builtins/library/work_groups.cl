// The linear global id, and the work-group collectives.
//
// In a collective, all work-items hand in their values, and between two barriers the first works out the results. That
// needs no lock-step, and adds floats in the same order on any number of lanes.

#include "work_items.h"

BUILTIN void barrier(cl_mem_fence_flags);

// Each has eight bytes for every work-item of the group.
local void *__joclrs_group_inputs(void);
local void *__joclrs_group_results(void);

#define INPUTS(T) ((local T *)__joclrs_group_inputs())
#define RESULTS(T) ((local T *)__joclrs_group_results())
#define OWN ((uint)get_local_linear_id())

#define BY_FIRST_ITEM(...)                                                                                             \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                                        \
  if (OWN == 0) {                                                                                                      \
    __VA_ARGS__                                                                                                        \
  }                                                                                                                    \
  barrier(CLK_LOCAL_MEM_FENCE);

HELPER size_t past_offset(uint dimension) { return get_global_id(dimension) - get_global_offset(dimension); }

BUILTIN size_t get_global_linear_id(void) {
  return (past_offset(2) * get_global_size(1) + past_offset(1)) * get_global_size(0) + past_offset(0);
}

#define ADD(a, b) ((a) + (b))
#define LESSER __builtin_elementwise_min
#define GREATER __builtin_elementwise_max

// The partial results that a reduction keeps, so that its steps don't wait for each other.
#define CHAINS 8
#define EACH_CHAIN(from) _Pragma("unroll") for (uint chain = from; chain < CHAINS; ++chain)

#define SCAN(name, T, combine, identity, result)                                                                       \
  BUILTIN T name(T x) {                                                                                                \
    INPUTS(T)[OWN] = x;                                                                                                \
    BY_FIRST_ITEM(T before = identity; _Pragma("nounroll") for (uint i = 0; i < group_items(); ++i) {                  \
      T after = combine(before, INPUTS(T)[i]);                                                                         \
      RESULTS(T)[i] = result;                                                                                          \
      before = after;                                                                                                  \
    })                                                                                                                 \
    return RESULTS(T)[OWN];                                                                                            \
  }

#define COLLECTIVES(name, T, combine, identity)                                                                        \
  HELPER T name##_inputs_##T(void) {                                                                                   \
    T partial[CHAINS];                                                                                                 \
    EACH_CHAIN(0) partial[chain] = identity;                                                                           \
    uint whole = group_items() / CHAINS * CHAINS;                                                                      \
    _Pragma("nounroll") for (uint i = 0; i < whole; i += CHAINS)                                                       \
      EACH_CHAIN(0) partial[chain] = combine(partial[chain], INPUTS(T)[i + chain]);                                    \
    _Pragma("nounroll") for (uint i = whole; i < group_items(); ++i) partial[0] = combine(partial[0], INPUTS(T)[i]);   \
    EACH_CHAIN(1) partial[0] = combine(partial[0], partial[chain]);                                                    \
    return partial[0];                                                                                                 \
  }                                                                                                                    \
  BUILTIN T work_group_reduce_##name(T x) {                                                                            \
    INPUTS(T)[OWN] = x;                                                                                                \
    BY_FIRST_ITEM(RESULTS(T)[0] = name##_inputs_##T();)                                                                \
    return RESULTS(T)[0];                                                                                              \
  }                                                                                                                    \
  SCAN(work_group_scan_inclusive_##name, T, combine, identity, after)                                                  \
  SCAN(work_group_scan_exclusive_##name, T, combine, identity, before)

#define FOR_TYPE(T, lowest, highest)                                                                                   \
  COLLECTIVES(add, T, ADD, (T)0)                                                                                       \
  COLLECTIVES(min, T, LESSER, (T)highest)                                                                              \
  COLLECTIVES(max, T, GREATER, (T)lowest)                                                                              \
  BUILTIN T work_group_broadcast(T x, size_t from) {                                                                   \
    INPUTS(T)[OWN] = x;                                                                                                \
    BY_FIRST_ITEM(RESULTS(T)[0] = INPUTS(T)[from % group_items()];)                                                    \
    return RESULTS(T)[0];                                                                                              \
  }                                                                                                                    \
  BUILTIN T work_group_broadcast(T x, size_t column, size_t row) {                                                     \
    return work_group_broadcast(x, row * get_local_size(0) + column);                                                  \
  }                                                                                                                    \
  BUILTIN T work_group_broadcast(T x, size_t column, size_t row, size_t plane) {                                       \
    return work_group_broadcast(x, column, plane * get_local_size(1) + row);                                           \
  }

FOR_TYPE(int, INT_MIN, INT_MAX)
FOR_TYPE(uint, 0, UINT_MAX)
FOR_TYPE(long, LONG_MIN, LONG_MAX)
FOR_TYPE(ulong, 0, ULONG_MAX)
FOR_TYPE(half, -INFINITY, INFINITY)
FOR_TYPE(float, -INFINITY, INFINITY)
FOR_TYPE(double, -INFINITY, INFINITY)

BUILTIN int work_group_all(int predicate) { return work_group_reduce_min((int)(predicate != 0)); }
BUILTIN int work_group_any(int predicate) { return work_group_reduce_max((int)(predicate != 0)); }
