// What each image format provides. Codecs throw an Error with the cause; image_io.cpp adds the
// file's name and checks the size before anything is decoded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "rastrum/error.h"
#include "rastrum/image.h"

namespace rastrum::image {

using Bytes = std::span<const uint8_t>;

struct Size {
  int64_t width = 0;
  int64_t height = 0;
};

struct Decoder {
  bool (*recognizes)(Bytes file);
  Size (*read_size)(Bytes file);
  // `image` has the size that read_size() gave.
  void (*decode)(Bytes file, Image& image);
};

extern const Decoder kPngDecoder;
extern const Decoder kJpegDecoder;
extern const Decoder kWebpDecoder;
extern const Decoder kBmpDecoder;
extern const Decoder kTgaDecoder;

// Samples as a PNG holds them: 8 bits, or 16 with the high byte first.
struct PngRows {
  const uint8_t* bytes;
  int width;
  int height;
  int channels = 4;  // grey, grey and alpha, RGB or RGBA
  int bits = 8;

  size_t row_bytes() const { return static_cast<size_t>(width) * channels * bits / 8; }
};

std::vector<std::byte> EncodePngRows(const PngRows& image);
std::vector<std::byte> EncodePng(const Image& image);
std::vector<std::byte> EncodeJpeg(const Image& image);
std::vector<std::byte> EncodeWebp(const Image& image);

inline constexpr const char* kCutShort = "the image is cut short";

inline bool HasTextAt(Bytes file, size_t offset, std::string_view text) {
  const std::string_view all(reinterpret_cast<const char*>(file.data()), file.size());
  return offset <= all.size() && all.substr(offset).starts_with(text);
}

inline bool IsWebp(Bytes file) { return HasTextAt(file, 0, "RIFF") && HasTextAt(file, 8, "WEBP"); }

inline Bytes Slice(Bytes file, size_t offset, size_t size) {
  if (offset > file.size() || size > file.size() - offset) throw Error(kCutShort);
  return file.subspan(offset, size);
}

inline uint32_t LittleEndian(Bytes file, size_t offset, size_t size) {
  uint32_t value = 0;
  const Bytes bytes = Slice(file, offset, size);
  for (size_t i = 0; i < size; ++i) value |= uint32_t{bytes[i]} << (8 * i);
  return value;
}

// Many writers of BMP and TGA fill an alpha channel that they do not use with zeros.
inline void IgnoreUnusedAlpha(Image& image) {
  for (const Rgba8& pixel : image.values()) {
    if (pixel.a != 0) return;
  }
  for (Rgba8& pixel : image.values()) pixel.a = 255;
}

}  // namespace rastrum::image
