// Passes over arrays that may hold three elements or a hundred million.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "core/parallel.h"

namespace rastrum::gltf {

// Calls task(begin, end) for ranges that cover `count` elements, in parallel if there are many.
template <class Task>
void ForRanges(size_t count, const Task& task) {
  constexpr size_t kElementsPerTask = size_t{1} << 16;
  if (count <= kElementsPerTask) return task(size_t{0}, count);
  ParallelForRanges(count, kElementsPerTask, task);
}

template <class T, class Test>
size_t CountIf(std::span<const T> values, Test test) {
  std::atomic<size_t> total = 0;
  ForRanges(values.size(), [&](size_t begin, size_t end) {
    uint32_t count = 0;
    for (const T& value : values.subspan(begin, end - begin)) count += test(value) ? 1 : 0;
    total += count;
  });
  return total;
}

inline bool AllFinite(std::span<const float> values) {
  const auto finite = [](float value) {
    return std::abs(value) <= std::numeric_limits<float>::max();
  };
  return CountIf(values, finite) == values.size();
}

}  // namespace rastrum::gltf
