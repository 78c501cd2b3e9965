// A limit on the memory that Clang takes, for sources whose tokens say nothing of it: `int a[] = {[1 << 30] = 1}`.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace joclrs {

// Returns false if `work` wanted more than `bytes` at once on this thread, or more than the system had. It was then
// abandoned in mid-call, with no destructor run: nothing that it changed may be used or destroyed. Its large blocks are
// freed, and its small ones leak.
bool runWithinHeapLimit(uint64_t bytes, llvm::function_ref<void()> work);

} // namespace joclrs
