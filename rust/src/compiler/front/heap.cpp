// Replaces `new` and `delete`, for this library alone: libstdc++ is linked into it, and none of its symbols exported.
// The other forms of the two operators call these.

#include "heap.h"

#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <csetjmp>
#include <cstddef>
#include <cstdlib>
#include <malloc.h>
#include <mutex>
#include <new>

namespace joclrs {
namespace {

// None of Clang's or LLVM's lazily made globals has a block this large, so these belong to the work alone.
constexpr size_t LargeBlockBytes = 128 << 10;

struct Account {
  int64_t remaining;
  void **largeBlocks;
  size_t largeCount, largeCapacity;
  std::jmp_buf abandoned;
};

thread_local Account *current = nullptr;

[[noreturn]] void giveUp(void * = nullptr, const char * = nullptr, bool = false) {
  if (current)
    longjmp(current->abandoned, 1);
  abort();
}

void *allocate(size_t bytes, size_t alignment) {
  Account *account = current;
  if (account && bytes > uint64_t(std::max<int64_t>(account->remaining, 0)))
    giveUp();
  void *block = alignment <= alignof(std::max_align_t) ? malloc(bytes) : memalign(alignment, bytes);
  if (!block)
    giveUp();
  if (account) {
    size_t taken = malloc_usable_size(block);
    account->remaining -= taken;
    if (taken >= LargeBlockBytes && account->largeCount < account->largeCapacity)
      account->largeBlocks[account->largeCount++] = block;
  }
  return block;
}

void release(void *block) {
  if (Account *account = current) {
    size_t taken = malloc_usable_size(block);
    void **end = account->largeBlocks + account->largeCount;
    void **entry = taken >= LargeBlockBytes ? std::find(account->largeBlocks, end, block) : end;
    if (entry != end)
      *entry = account->largeBlocks[--account->largeCount];
    account->remaining += taken;
  }
  free(block);
}

// Apart from its caller, whose variables would be indeterminate after the jump.
[[gnu::noinline]] bool completes(Account &account, llvm::function_ref<void()> work) {
  if (setjmp(account.abandoned) != 0)
    return false;
  work();
  return true;
}

} // namespace

bool runWithinHeapLimit(uint64_t bytes, llvm::function_ref<void()> work) {
  // LLVM's containers call `malloc` themselves.
  static std::once_flag once;
  std::call_once(once, [] { llvm::install_bad_alloc_error_handler(giveUp); });

  size_t capacity = bytes / LargeBlockBytes;
  Account account{int64_t(bytes), static_cast<void **>(malloc(capacity * sizeof(void *))), 0, capacity, {}};
  if (!account.largeBlocks)
    return false;
  current = &account;
  bool completed = completes(account, work);
  current = nullptr;
  if (!completed)
    std::for_each(account.largeBlocks, account.largeBlocks + account.largeCount, free);
  free(account.largeBlocks);
  return completed;
}

} // namespace joclrs

void *operator new(size_t bytes) { return joclrs::allocate(bytes, 1); }
void *operator new(size_t bytes, std::align_val_t alignment) { return joclrs::allocate(bytes, size_t(alignment)); }
void operator delete(void *block) noexcept { joclrs::release(block); }
void operator delete(void *block, std::align_val_t) noexcept { joclrs::release(block); }
