// Fences, and the barriers of OpenCL C 2.0.

#include "common.h"

BUILTIN void barrier(cl_mem_fence_flags);
void __joclrs_local_fence(void);
void __joclrs_sub_group_barrier(cl_mem_fence_flags);

// One thread runs a whole work-group, so only global memory has another thread to be ordered for.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  __joclrs_local_fence();
  if (flags & (CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE))
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(CLK_GLOBAL_MEM_FENCE); }

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  mem_fence(order == memory_order_relaxed ? 0 : flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { barrier(flags); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __joclrs_sub_group_barrier(flags); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  __joclrs_sub_group_barrier(flags);
  if (scope != __OPENCL_MEMORY_SCOPE_SUB_GROUP && scope != memory_scope_work_group)
    mem_fence(flags);
}

BUILTIN cl_mem_fence_flags get_fence(const void *p) { return to_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }
BUILTIN cl_mem_fence_flags get_fence(void *p) { return get_fence((const void *)p); }
