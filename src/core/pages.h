// Hints on how a large block of fresh memory will be used. They change only speed and footprint.
#pragma once

#include <cstddef>

namespace rastrum {

inline constexpr size_t kPageBytes = 4096;
inline constexpr size_t kHugePageBytes = size_t{2} << 20;

// Huge pages, which cost far less than touching small ones one by one.
void ExpectDenseUse(void* memory, size_t bytes);
// Small pages, so that what is never touched takes no room.
void ExpectSparseUse(void* memory, size_t bytes);

}  // namespace rastrum
