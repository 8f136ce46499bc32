#include "formats/large_arrays.h"

#include <sys/mman.h>

namespace rastrum {

void PreparePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
  constexpr size_t kPage = 4096;
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes < 32 * kPage) return;
  const size_t skip = -reinterpret_cast<uintptr_t>(memory) % kPage;
  char* start = static_cast<char*>(memory) + skip;
  const size_t size = (bytes - skip) / kPage * kPage;
  if (size >= kHugePage) madvise(start, size, MADV_HUGEPAGE);

  // No two tasks share a huge page. Where the call fails, the pages come when they are touched.
  const size_t lead = reinterpret_cast<uintptr_t>(start) % kHugePage;
  ParallelForRanges(lead + size, kHugePage, [=](size_t begin, size_t end) {
    begin = std::max(begin, lead);
    madvise(start + (begin - lead), end - begin, MADV_POPULATE_WRITE);
  });
#endif
}

}  // namespace rastrum
