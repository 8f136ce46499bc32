// Filling the large arrays of a mesh quickly.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/parallel.h"

namespace rastrum {

inline constexpr uint32_t kNoIndex = std::numeric_limits<uint32_t>::max();

// Elements in one task of a simple loop.
inline constexpr size_t kLoopGrain = 16384;

template <class Task>
void ParallelForEach(size_t count, const Task& task) {
  ParallelForRanges(count, kLoopGrain, [&task](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) task(index);
  });
}

// Maps fresh memory all at once, on all threads and in huge pages: touching ordinary pages one by
// one costs more than parsing does.
void PreparePages(void* memory, size_t bytes);

// Like resize, but quicker and with no spare capacity.
template <class T>
void ResizeLarge(std::vector<T>& array, size_t size) {
  if (size > array.capacity()) {
    std::vector<T> larger;
    larger.reserve(size);
    PreparePages(larger.data(), size * sizeof(T));
    larger.insert(larger.end(), array.begin(), array.end());
    array.swap(larger);
  }
  array.resize(size);
}

template <class T>
void Release(T& container) {
  container = T();
}

// The array of value(0), value(1)...
template <class Value>
auto Tabulate(size_t count, const Value& value) {
  std::vector<decltype(value(size_t{0}))> array;
  ResizeLarge(array, count);
  ParallelForEach(count, [&](size_t index) { array[index] = value(index); });
  return array;
}

// Joins the arrays array_of(piece), and empties them.
template <class Piece, class ArrayOf>
auto Concatenate(std::vector<Piece>& pieces, const ArrayOf& array_of) {
  std::vector<size_t> starts = {0};
  for (Piece& piece : pieces) starts.push_back(starts.back() + array_of(piece).size());
  std::remove_reference_t<decltype(array_of(pieces[0]))> whole;
  ResizeLarge(whole, starts.back());
  if (whole.empty()) return whole;
  ParallelFor(pieces.size(), [&](size_t piece, int /*worker*/) {
    auto& array = array_of(pieces[piece]);
    std::copy(array.begin(), array.end(), whole.data() + starts[piece]);
    Release(array);
  });
  return whole;
}

}  // namespace rastrum
