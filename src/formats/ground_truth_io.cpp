#include "rastrum/ground_truth_io.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/vec3.hpp>
#include <string>
#include <type_traits>

#include "formats/ascii.h"
#include "formats/image/codec.h"
#include "formats/image/float_codec.h"

namespace rastrum {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
std::vector<std::byte> EncodeNpy(const ArrayView& array, std::span<const T> values) {
  constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
  constexpr size_t kHeaderBytes = 128;
  constexpr size_t kTextBytes = kHeaderBytes - kMagicAndVersion.size() - 2;
  const char kind = std::is_floating_point_v<T> ? 'f' : (std::is_signed_v<T> ? 'i' : 'u');
  const std::string text = fmt::format(
      "{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}, {}{})}}", kind, sizeof(T),
      array.height, array.width, array.channels == 1 ? "" : fmt::format(", {}", array.channels));
  const std::string header = std::string(kMagicAndVersion) + static_cast<char>(kTextBytes) + '\0' +
                             fmt::format("{:<{}}\n", text, kTextBytes - 1);
  std::vector<std::byte> file(kHeaderBytes + values.size_bytes());
  std::memcpy(file.data(), header.data(), kHeaderBytes);
  std::memcpy(file.data() + kHeaderBytes, values.data(), values.size_bytes());
  return file;
}

template <class T>
std::vector<std::byte> EncodeExr(const ArrayView& array, std::span<const T> values) {
  if constexpr (std::is_floating_point_v<T>) {
    return image::EncodeExrChannels(values.data(), array.width, array.height, array.channels);
  } else {
    constexpr int64_t kLargestExact = 1 << 24;
    const int64_t largest = *std::max_element(values.begin(), values.end());
    if (largest > kLargestExact) {
      throw Error(fmt::format("{} does not fit the floats of an EXR file; use .npy", largest));
    }
    const std::vector<float> floats(values.begin(), values.end());
    return EncodeExr<float>(array, floats);
  }
}

// Writes code(value) in `bytes` bytes for each value: two are one 16-bit sample.
template <class T, class Code>
std::vector<std::byte> EncodeCoded(const ArrayView& array, std::span<const T> values, int bytes,
                                   const Code& code) {
  BulkVector<uint8_t> samples(values.size() * bytes);
  uint8_t* sample = samples.data();
  for (const T& value : values) {
    const uint32_t number = code(value);
    for (int byte = bytes - 1; byte >= 0; --byte)
      *sample++ = static_cast<uint8_t>(number >> 8 * byte);
  }
  return image::EncodePngRows({samples.data(), array.width, array.height,
                               bytes == 3 ? 3 : array.channels, bytes == 2 ? 16 : 8});
}

std::vector<std::byte> EncodeDepth(const ArrayView& array, std::span<const float> depths,
                                   double scale) {
  if (!(scale > 0 && std::isfinite(scale))) throw Error("the depth scale must be positive");
  return EncodeCoded(array, depths, 2, [&](float depth) {
    const double steps = depth / scale + 0.5;
    if (depth == 0 || (steps >= 1 && steps < 65536)) return static_cast<uint32_t>(steps);
    throw Error(
        fmt::format("a depth of {:g} {} a 16-bit PNG, which holds {:g} to {:g} at this depth scale",
                    steps < 1 ? depth : *std::max_element(depths.begin(), depths.end()),
                    steps < 1 ? "is too small for" : "overflows", scale, 65535 * scale));
  });
}

std::vector<std::byte> EncodeNormals(const ArrayView& array, std::span<const float> values) {
  const std::span normals(reinterpret_cast<const glm::vec3*>(values.data()), values.size() / 3);
  return EncodeCoded(array, normals, 3, [](const glm::vec3& normal) {
    const auto code = [](float x) {
      return static_cast<uint32_t>(std::min(255.F, std::max(0.F, x * 127.5F + 128)));
    };
    return normal == glm::vec3(0) ? 0 : code(normal.x) << 16 | code(normal.y) << 8 | code(normal.z);
  });
}

template <class T>
std::vector<std::byte> EncodePng(const ArrayView& array, std::span<const T> values,
                                 PngCoding coding, double depth_scale) {
  if constexpr (std::is_floating_point_v<T>) {
    if (coding == PngCoding::kDepth) return EncodeDepth(array, values, depth_scale);
    if (coding == PngCoding::kNormal && array.channels == 3) return EncodeNormals(array, values);
    throw Error("a PNG cannot hold these floats; use .npy or .exr");
  } else {
    const bool is_face = coding == PngCoding::kFace && array.channels == 1;
    const int bytes = is_face ? 3 : std::min<int>(sizeof(T), 2);
    return EncodeCoded(array, values, bytes, [=](T value) {
      const uint32_t number = static_cast<uint32_t>(value) + (is_face ? 1 : 0);
      if (number >> 8 * bytes == 0) return number;
      throw Error(fmt::format("{} does not fit {} bits of a PNG; use .npy", value, 8 * bytes));
    });
  }
}

}  // namespace

std::vector<std::byte> EncodeArray(const ArrayView& array, std::string_view format,
                                   PngCoding coding, double depth_scale) {
  CheckImageSize(array.width, array.height);
  if (array.channels < 1 || (array.channels > 4 && !Matches(format, "npy"))) {
    throw Error(fmt::format("cannot write {} channels as {}", array.channels, Quoted(format)));
  }
  const auto encode = [&]<class T>(const T* first) {
    const std::span values(first, static_cast<size_t>(array.width) * array.height * array.channels);
    if (Matches(format, "npy")) return EncodeNpy(array, values);
    if (Matches(format, "exr")) return EncodeExr(array, values);
    if (Matches(format, "png")) return EncodePng(array, values, coding, depth_scale);
    throw Error(fmt::format("cannot write arrays as {}: use npy, exr or png", Quoted(format)));
  };
  return std::visit(encode, array.values);
}

}  // namespace rastrum
