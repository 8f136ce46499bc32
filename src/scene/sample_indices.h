#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rastrum {

// Up to `count` rising indices below `size`: one from each of `count` equal runs. Its place in the
// run is scrambled, so that the rows of a scanned grid do not line up.
inline std::vector<size_t> SampleIndices(size_t size, size_t count) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::vector<size_t> indices(std::min(size, count));
  for (size_t run = 0; run < indices.size(); ++run) {
    const size_t begin = run * size / indices.size();
    const size_t end = (run + 1) * size / indices.size();
    indices[run] = begin + (run * run * kGoldenRatio >> 32) % (end - begin);
  }
  return indices;
}

}  // namespace rastrum
