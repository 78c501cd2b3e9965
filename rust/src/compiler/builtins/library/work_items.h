// The work-item functions that the compiler supplies, and what the library derives from them.

#pragma once

#include "common.h"

BUILTIN size_t get_global_id(uint);
BUILTIN size_t get_global_offset(uint);
BUILTIN size_t get_global_size(uint);
BUILTIN size_t get_local_size(uint);
BUILTIN size_t get_enqueued_local_size(uint);
BUILTIN size_t get_local_linear_id(void);

HELPER uint group_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
