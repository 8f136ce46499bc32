// Shares out work on many arrays of very different lengths, such as the meshes of a scene.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/parallel.h"

namespace rastrum {

// The elements from `begin` to `end` of array number `array`.
struct Slice {
  size_t array;
  size_t begin;
  size_t end;
};

// Cuts `array_count` arrays, each of length(array) elements, into slices, calls visit(slice) for
// each in parallel, and returns the results in order. The cuts do not depend on the thread count.
template <class Length, class Visit>
auto MapSlices(size_t array_count, const Length& length, const Visit& visit) {
  constexpr size_t kElementsPerTask = 16384;
  std::vector<Slice> slices;
  size_t elements = 0;
  for (size_t array = 0; array < array_count; ++array) {
    const size_t count = length(array);
    for (size_t begin = 0; begin < count; begin += kElementsPerTask) {
      slices.push_back({array, begin, std::min(count, begin + kElementsPerTask)});
    }
    elements += count;
  }

  std::vector<decltype(visit(Slice{}))> results(slices.size());
  const size_t slices_per_task = 1 + slices.size() * kElementsPerTask / (elements + 1) / 2;
  ParallelForRanges(slices.size(), slices_per_task, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) results[i] = visit(slices[i]);
  });
  return results;
}

}  // namespace rastrum
