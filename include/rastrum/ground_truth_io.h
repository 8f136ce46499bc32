// Ground truth as the bytes of a file, for WriteFileAtomically(). `format` is "npy", "exr" or
// "png", in any letter case. The first two hold the values as they are. Every function throws if a
// value does not fit the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "rastrum/image.h"

namespace rastrum {

// By row, then column, then channel.
struct ArrayView {
  std::variant<const uint8_t*, const uint16_t*, const int32_t*, const float*> values;
  int width = 0;
  int height = 0;
  int channels = 1;
};

inline ArrayView ArrayOf(const Grid<float>& grid) {
  return {grid.Row(0), grid.width(), grid.height()};
}
inline ArrayView ArrayOf(const Grid<int32_t>& grid) {
  return {grid.Row(0), grid.width(), grid.height()};
}
template <int kChannels>
ArrayView ArrayOf(const Grid<glm::vec<kChannels, float>>& grid) {
  return {reinterpret_cast<const float*>(grid.Row(0)), grid.width(), grid.height(), kChannels};
}

// How a PNG stands for the values.
enum class PngCoding {
  kUnsigned,  // 8-bit values as they are, and other whole numbers in 16 bits
  kDepth,     // 16-bit grey: depth / depth_scale, rounded. Only the background is 0.
  kNormal,    // 8-bit RGB: (normal + 1) * 127.5, rounded. The background is black.
  kFace,      // 8-bit RGB: the three bytes of face + 1, with the highest in red
};

inline constexpr double kDefaultDepthScale = 0.001;

std::vector<std::byte> EncodeArray(const ArrayView& array, std::string_view format,
                                   PngCoding coding = PngCoding::kUnsigned,
                                   double depth_scale = kDefaultDepthScale);

}  // namespace rastrum
