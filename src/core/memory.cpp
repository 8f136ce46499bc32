#include "rastrum/memory.h"

#include <cstdlib>

#include "core/pages.h"

namespace rastrum {

void* AllocateBulk(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= kHugePageBytes ? kHugePageBytes : kCacheLine, bytes) != 0) {
    throw std::bad_alloc();
  }
  ExpectDenseUse(memory, bytes);
  return memory;
}

void FreeBulk(void* memory) noexcept { std::free(memory); }

}  // namespace rastrum
