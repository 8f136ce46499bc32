#include "formats/gltf/accessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "formats/gltf/scan.h"

namespace rastrum::gltf {
namespace {

// Calls `visit` with a zero of the component's type. Returns false if there is no such type.
template <class Visit>
bool VisitType(Component component, const Visit& visit) {
  switch (component) {
    case Component::kInt8:
      return visit(int8_t{}), true;
    case Component::kUint8:
      return visit(uint8_t{}), true;
    case Component::kInt16:
      return visit(int16_t{}), true;
    case Component::kUint16:
      return visit(uint16_t{}), true;
    case Component::kUint32:
      return visit(uint32_t{}), true;
    case Component::kFloat:
      return visit(float{}), true;
  }
  return false;
}

bool IsUnsigned(Component component) {
  return component == Component::kUint8 || component == Component::kUint16 ||
         component == Component::kUint32;
}

Component ReadComponent(Json json) {
  const auto component = static_cast<Component>(json.Size());
  if (!VisitType(component, [](auto /*zero*/) {}))
    json.Fail(fmt::format("cannot be {}", json.Size()));
  return component;
}

// Points `layout` at the view and offset that `json` names.
void Locate(Asset& asset, Json json, Layout& layout) {
  size_t element_size = 0;
  VisitType(layout.component, [&](auto zero) { element_size = sizeof(zero) * layout.width; });
  layout.view = &asset.ViewAt(json["bufferView"]);
  layout.offset = json["byteOffset"].Size(0);
  layout.stride = layout.view->stride() == 0 ? element_size : layout.view->stride();
  if (layout.stride < element_size) json.Fail("its elements are longer than its view's byteStride");
  if (layout.count == 0) return;
  const size_t end = layout.offset + (layout.count - 1) * layout.stride + element_size;
  if (end > layout.view->size()) {
    json.Fail(fmt::format("its {} elements end at byte {}, but its buffer view has {}",
                          layout.count, end, layout.view->size()));
  }
}

template <class In, class Out>
Out Convert(const std::byte* bytes, bool normalized) {
  In value;
  std::memcpy(&value, bytes, sizeof(value));
  if constexpr (std::is_integral_v<In> && std::is_floating_point_v<Out>) {
    constexpr auto kOne = static_cast<Out>(std::numeric_limits<In>::max());
    if (normalized) return std::max(static_cast<Out>(value) / kOne, Out{-1});
  }
  return static_cast<Out>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
}

template <class In, class Out>
void CopyAs(const Layout& layout, const Rows& rows, Out* out, size_t out_width) {
  const std::byte* source = layout.view->bytes().data() + layout.offset;
  const bool verbatim = std::is_same_v<In, Out> && rows.list.empty() && layout.width == out_width &&
                        layout.stride == out_width * sizeof(Out);
  const auto copy_range = [=](size_t begin, size_t end) {
    if (verbatim) {
      std::memcpy(out + begin * out_width, source + (rows.first + begin) * layout.stride,
                  (end - begin) * layout.stride);
      return;
    }
    for (size_t i = begin; i < end; ++i) {
      const size_t row = rows.list.empty() ? rows.first + i : rows.list[i];
      for (size_t c = 0; c < layout.width; ++c) {
        out[i * out_width + c] =
            Convert<In, Out>(source + row * layout.stride + c * sizeof(In), layout.normalized);
      }
    }
  };
  ForRanges(rows.count, copy_range);
}

template <class Out>
void Copy(const Layout& layout, const Rows& rows, Out* out, size_t out_width) {
  if (rows.count == 0) return;
  if (layout.view == nullptr) {
    for (size_t i = 0; i < rows.count; ++i) std::fill_n(out + i * out_width, layout.width, Out{0});
    return;
  }
  VisitType(layout.component, [&]<class In>(In /*zero*/) {
    if constexpr (std::is_floating_point_v<Out> || std::is_unsigned_v<In>) {
      CopyAs<In>(layout, rows, out, out_width);
    }
  });
}

}  // namespace

Accessor::Accessor(Asset& asset, Json index, size_t min_width, size_t max_width)
    : json_(asset.AccessorAt(index)) {
  constexpr std::array<size_t, 5> kWidths{1, 2, 3, 4, 16};
  const Json type = json_["type"];
  layout_ = {.count = json_["count"].Size(),
             .component = ReadComponent(json_["componentType"]),
             .width = kWidths[type.Choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"})],
             .normalized = json_["normalized"].Bool(false)};
  if (layout_.width < min_width || layout_.width > max_width) {
    index.Fail(fmt::format("cannot be an accessor of type {}", type.String()));
  }
  if (json_["bufferView"]) Locate(asset, json_, layout_);

  if (const Json sparse = json_["sparse"]) {
    sparse_indices_ = {.count = sparse["count"].Size(),
                       .component = ReadComponent(sparse["indices"]["componentType"])};
    if (!IsUnsigned(sparse_indices_.component)) sparse["indices"].Fail("must be unsigned integers");
    if (sparse_indices_.count > count()) sparse["count"].Fail("is more than the accessor's count");
    Locate(asset, sparse["indices"], sparse_indices_);
    sparse_values_ = layout_;
    sparse_values_.count = sparse_indices_.count;
    Locate(asset, sparse["values"], sparse_values_);
  }
}

bool Accessor::is_unsigned() const { return IsUnsigned(layout_.component); }

void Accessor::Redirect(Layout layout) {
  if (layout.width != layout_.width) {
    json_.Fail("its type differs from that of the compressed data");
  }
  layout.normalized = layout_.normalized;
  layout_ = layout;
}

template <class Scalar>
void Accessor::ReadInto(const Rows& rows, Scalar* out, size_t out_width) const {
  if (!is_sparse()) return Copy(layout_, rows, out, out_width);

  const size_t width = layout_.width;
  std::vector<Scalar> dense(count() * width);
  std::vector<uint32_t> indices(sparse_indices_.count);
  std::vector<Scalar> values(indices.size() * width);
  Copy(layout_, {.count = count()}, dense.data(), width);
  Copy(sparse_indices_, {.count = indices.size()}, indices.data(), 1);
  Copy(sparse_values_, {.count = indices.size()}, values.data(), width);
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= count()) {
      json_["sparse"].Fail(
          fmt::format("index {} is out of range: there are {} elements", indices[i], count()));
    }
    std::copy_n(&values[i * width], width, &dense[indices[i] * width]);
  }
  for (size_t i = 0; i < rows.count; ++i) {
    const size_t row = rows.list.empty() ? rows.first + i : rows.list[i];
    std::copy_n(&dense[row * width], width, out + i * out_width);
  }
}

template void Accessor::ReadInto(const Rows&, float*, size_t) const;
template void Accessor::ReadInto(const Rows&, uint32_t*, size_t) const;

std::vector<float> Accessor::ReadFloats() const {
  std::vector<float> values(count() * width());
  ReadInto({.count = count()}, values.data(), width());
  if (!AllFinite(values)) json_.Fail("holds a number that is not finite");
  return values;
}

}  // namespace rastrum::gltf
