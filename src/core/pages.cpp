#include "core/pages.h"

#include <sys/mman.h>

#include <cstdint>

namespace rastrum {
namespace {

void Advise([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes,
            [[maybe_unused]] bool huge) {
#ifdef MADV_HUGEPAGE
  if (bytes < kHugePageBytes) return;
  const size_t skip = -reinterpret_cast<uintptr_t>(memory) % kPageBytes;
  madvise(static_cast<char*>(memory) + skip, (bytes - skip) / kPageBytes * kPageBytes,
          huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
}

}  // namespace

void ExpectDenseUse(void* memory, size_t bytes) { Advise(memory, bytes, true); }
void ExpectSparseUse(void* memory, size_t bytes) { Advise(memory, bytes, false); }

}  // namespace rastrum
