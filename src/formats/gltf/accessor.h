// Typed arrays in buffer views: any component type, interleaved or not, dense or sparse.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "formats/gltf/asset.h"
#include "formats/large_arrays.h"

namespace rastrum::gltf {

enum class Component : size_t {
  kInt8 = 5120,
  kUint8 = 5121,
  kInt16 = 5122,
  kUint16 = 5123,
  kUint32 = 5125,
  kFloat = 5126,
};

// Where the elements of an array lie. Without a view, they are all zero.
struct Layout {
  const BufferView* view = nullptr;
  size_t offset = 0;
  size_t stride = 0;
  size_t count = 0;
  Component component = Component::kFloat;
  size_t width = 1;  // components in an element
  bool normalized = false;
};

// Which elements to read: those in `list` or, if that is empty, `count` of them from `first` on.
struct Rows {
  size_t first = 0;
  size_t count = 0;
  std::span<const uint32_t> list{};
};

// Made and checked on the loading thread, without touching the data. Any thread may then read it.
class Accessor {
 public:
  // Fails unless the elements have from `min_width` to `max_width` components and lie in their
  // view.
  Accessor(Asset& asset, Json index, size_t min_width, size_t max_width);

  size_t count() const { return layout_.count; }
  size_t width() const { return layout_.width; }
  bool is_sparse() const { return sparse_indices_.count > 0; }
  bool is_unsigned() const;
  Json json() const { return json_; }

  // Takes the elements from elsewhere, such as a Draco mesh.
  void Redirect(Layout layout);

  // T is float, uint32_t, or a GLM vector or matrix of them that is at least as wide as an element.
  // Components that the elements lack come from `fill`. Only unsigned accessors give uint32_t.
  template <class T>
  std::vector<T> Read(const Rows& rows, const T& fill = {}) const {
    std::vector<T> values;
    ResizeLarge(values, rows.count);
    if (fill != T{}) std::fill(values.begin(), values.end(), fill);
    if constexpr (std::is_arithmetic_v<T>) {
      ReadInto(rows, values.data(), 1);
    } else {
      using Scalar = typename T::value_type;
      ReadInto(rows, reinterpret_cast<Scalar*>(values.data()), sizeof(T) / sizeof(Scalar));
    }
    return values;
  }
  template <class T>
  std::vector<T> ReadAll() const {
    return Read<T>({.count = count()});
  }
  // All components in one list. Fails unless they are finite.
  std::vector<float> ReadFloats() const;

 private:
  template <class Scalar>
  void ReadInto(const Rows& rows, Scalar* out, size_t out_width) const;

  Json json_;
  Layout layout_;
  Layout sparse_indices_;
  Layout sparse_values_;
};

}  // namespace rastrum::gltf
