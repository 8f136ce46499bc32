// What the parts of the extension share. The Python layer checks arguments and documents them; this
// one checks only what keeps memory safe.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <utility>

#include "rastrum/image.h"
#include "rastrum/prepared_scene.h"

namespace nanobind::detail {

// Vectors are sequences, and matrices sequences of rows.
// NOLINTBEGIN(readability-identifier-naming): nanobind names these.
template <int kLength, class T>
struct type_caster<glm::vec<kLength, T>> {
  using Vector = glm::vec<kLength, T>;
  using Items = make_caster<std::vector<T>>;
  NB_TYPE_CASTER(Vector, const_name("Sequence[float]"))

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    Items items;
    if (!items.from_python(source, flags, cleanup) || items.value.size() != kLength) return false;
    for (int i = 0; i < kLength; ++i) value[i] = items.value[i];
    return true;
  }
  static handle from_cpp(const Vector& vector, rv_policy policy, cleanup_list* cleanup) noexcept {
    return Items::from_cpp(std::vector<T>(&vector.x, &vector.x + kLength), policy, cleanup);
  }
};

template <int kColumns, int kRows, class T>
struct type_caster<glm::mat<kColumns, kRows, T>> {
  using Matrix = glm::mat<kColumns, kRows, T>;
  using Rows = make_caster<std::vector<glm::vec<kColumns, T>>>;
  NB_TYPE_CASTER(Matrix, const_name("Sequence[Sequence[float]]"))

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    Rows rows;
    if (!rows.from_python(source, flags, cleanup) || rows.value.size() != kRows) return false;
    for (int i = 0; i < kRows * kColumns; ++i) {
      value[i / kRows][i % kRows] = rows.value[i % kRows][i / kRows];
    }
    return true;
  }
  static handle from_cpp(const Matrix& matrix, rv_policy policy, cleanup_list* cleanup) noexcept {
    std::vector<glm::vec<kColumns, T>> rows(kRows);
    for (int i = 0; i < kRows * kColumns; ++i)
      rows[i % kRows][i / kRows] = matrix[i / kRows][i % kRows];
    return Rows::from_cpp(rows, policy, cleanup);
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace nanobind::detail

namespace rastrum::python {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T, class... Shape>
using Input = nb::ndarray<const T, Shape..., nb::c_contig, nb::device::cpu>;

// An array over memory that `owner` holds. It takes the owner over, and copies no values.
template <class T, class Owner>
nb::object ArrayOwning(Owner owner, T* values, std::initializer_list<size_t> shape) {
  auto kept = std::make_unique<Owner>(std::move(owner));
  const nb::capsule capsule(kept.get(), [](void* p) noexcept { delete static_cast<Owner*>(p); });
  std::ignore = kept.release();
  return nb::ndarray<nb::numpy, T>(values, shape, capsule).cast();
}

// `T` is the type of one channel. An empty grid gives None.
template <class T, class Pixel>
nb::object ToArray(Grid<Pixel> grid) {
  if (grid.empty()) return nb::none();
  T* values = reinterpret_cast<T*>(grid.Row(0));
  const size_t height = grid.height();
  const size_t width = grid.width();
  if constexpr (std::is_same_v<T, Pixel>) {
    return ArrayOwning(std::move(grid), values, {height, width});
  } else {
    return ArrayOwning(std::move(grid), values, {height, width, sizeof(Pixel) / sizeof(T)});
  }
}

template <class Pixel, class T>
Grid<Pixel> ToGrid(const Input<T, nb::shape<-1, -1, 4>>& array) {
  const auto side = [&](size_t axis) {
    return static_cast<int>(std::min<size_t>(array.shape(axis), INT32_MAX));
  };
  CheckImageSize(side(1), side(0));
  auto grid = Grid<Pixel>::Uninitialized(side(1), side(0));
  std::copy_n(array.data(), array.size(), reinterpret_cast<T*>(grid.Row(0)));
  return grid;
}

// A scene that may change between pictures. All calls hold the GIL.
class EditableScene {
 public:
  explicit EditableScene(Scene scene = {}) : scene_(std::move(scene)) {}

  const Scene& scene() const { return scene_; }
  Scene& Edit() {
    ++version_;
    return scene_;
  }
  // The scene as it is now, for drawing without the GIL.
  PreparedScene Snapshot();

 private:
  Scene scene_;
  uint64_t version_ = 1;
  PreparedScene prepared_{Scene{}};
  uint64_t prepared_version_ = 0;
};

void BindScene(nb::module_& module);
void BindRender(nb::module_& module);
void BindExplain(nb::module_& module);

}  // namespace rastrum::python
