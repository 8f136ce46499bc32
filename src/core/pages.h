// Hints on how memory will be used. They change only speed and footprint.
#pragma once

#include <cstddef>

namespace rastrum {

inline constexpr size_t kPageBytes = 4096;
inline constexpr size_t kHugePageBytes = size_t{2} << 20;

// For a large fresh block: huge pages, which cost far less than touching small ones one by one.
void ExpectDenseUse(void* memory, size_t bytes);
// Small pages, so that what is never touched takes no room.
void ExpectSparseUse(void* memory, size_t bytes);

// Starts to take the cache lines of memory that is about to be written. If another core has read
// them, each store would otherwise wait for that core to let go. The memory need not exist.
inline void ClaimLines(const void* memory, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += 64) {
    const char* line = static_cast<const char*>(memory) + offset;
#ifdef __x86_64__
    // Without a -m flag, the builtin would fetch for reading. CPUs that lack this ignore it.
    asm volatile("prefetchw (%0)" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

}  // namespace rastrum
