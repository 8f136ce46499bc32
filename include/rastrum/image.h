#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "rastrum/color.h"
#include "rastrum/memory.h"

namespace rastrum {

// The longest side of anything that is drawn to or sampled.
inline constexpr int kMaxImageSide = 16384;

// Throws unless both sides are from 1 to kMaxImageSide.
void CheckImageSize(int width, int height);

// A row-major grid of values with row 0 on top and no padding between rows.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(int width, int height, T fill = {}) : Grid(Uninitialized(width, height)) {
    std::fill(values_.begin(), values_.end(), fill);
  }

  // For callers that are about to write every value.
  static Grid Uninitialized(int width, int height) {
    Grid grid;
    if (width < 0 || height < 0) CheckImageSize(width, height);
    grid.width_ = width;
    grid.height_ = height;
    grid.values_.resize(static_cast<size_t>(width) * static_cast<size_t>(height));
    return grid;
  }

  int width() const { return width_; }
  int height() const { return height_; }
  bool empty() const { return values_.empty(); }

  T* Row(int y) { return values_.data() + static_cast<ptrdiff_t>(y) * width_; }
  const T* Row(int y) const { return values_.data() + static_cast<ptrdiff_t>(y) * width_; }
  T& operator()(int x, int y) { return Row(y)[x]; }
  const T& operator()(int x, int y) const { return Row(y)[x]; }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  bool operator==(const Grid&) const = default;

 private:
  int width_ = 0;
  int height_ = 0;
  BulkVector<T> values_;
};

using Image = Grid<Rgba8>;
// Linear light, which may be brighter than 1, with straight alpha.
using FloatImage = Grid<Color>;

}  // namespace rastrum
