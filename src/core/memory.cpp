#include "rastrum/memory.h"

#include <sys/mman.h>

#include <cstdlib>

namespace rastrum {

namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void* AllocateBulk(size_t bytes) {
  const bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void ExpectSparseUse([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_NOHUGEPAGE
  if (bytes >= kHugePage) madvise(memory, bytes / kHugePage * kHugePage, MADV_NOHUGEPAGE);
#endif
}

void FreeBulk(void* memory) noexcept { std::free(memory); }

}  // namespace rastrum
