#include "formats/large_arrays.h"

#include <sys/mman.h>

#include "core/pages.h"

namespace rastrum {

void PreparePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  if (bytes < 32 * kPageBytes) return;
  const size_t skip = -reinterpret_cast<uintptr_t>(memory) % kPageBytes;
  char* start = static_cast<char*>(memory) + skip;
  const size_t size = (bytes - skip) / kPageBytes * kPageBytes;
  ExpectDenseUse(start, size);

  // No two tasks share a huge page. Where the call fails, the pages come when they are touched.
  const size_t lead = reinterpret_cast<uintptr_t>(start) % kHugePageBytes;
  ParallelForRanges(lead + size, kHugePageBytes, [=](size_t begin, size_t end) {
    begin = std::max(begin, lead);
    madvise(start + (begin - lead), end - begin, MADV_POPULATE_WRITE);
  });
#endif
}

}  // namespace rastrum
