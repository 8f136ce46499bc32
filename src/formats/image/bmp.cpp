// Windows and OS/2 bitmaps: 1 to 32 bits a pixel, bit fields, RLE4 and RLE8, in either row order.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr size_t kFileHeaderSize = 14;
constexpr size_t kCoreHeaderSize = 12;
constexpr size_t kHeaderSizeWithAlphaMask = 56;

enum Compression : uint32_t { kNone = 0, kRle8 = 1, kRle4 = 2, kMasks = 3, kMasksWithAlpha = 6 };

struct Header {
  Size size;
  bool top_down = false;
  size_t pixel_bits = 0;
  uint32_t compression = kNone;
  size_t pixel_offset = 0;
  std::array<uint32_t, 4> masks{};
  std::array<Rgba8, 256> palette{};
};

std::array<uint32_t, 4> ReadMasks(Bytes file, const Header& header, size_t header_size) {
  if (header.compression == kMasks || header.compression == kMasksWithAlpha) {
    const bool alpha =
        header_size >= kHeaderSizeWithAlphaMask || header.compression == kMasksWithAlpha;
    return {LittleEndian(file, 54, 4), LittleEndian(file, 58, 4), LittleEndian(file, 62, 4),
            alpha ? LittleEndian(file, 66, 4) : 0};
  }
  if (header.pixel_bits == 16) return {0x7C00, 0x03E0, 0x001F, 0};
  return {0xFF0000, 0xFF00, 0xFF, header.pixel_bits == 32 ? 0xFF000000 : 0};
}

bool IsSupported(uint32_t compression, size_t bits) {
  switch (compression) {
    case kNone:
      return bits == 24 || (std::has_single_bit(bits) && bits <= 32);
    case kRle8:
      return bits == 8;
    case kRle4:
      return bits == 4;
    case kMasks:
    case kMasksWithAlpha:
      return bits == 16 || bits == 32;
    default:
      return false;
  }
}

Header ReadHeader(Bytes file) {
  Header header;
  header.pixel_offset = LittleEndian(file, 10, 4);
  const size_t header_size = LittleEndian(file, 14, 4);
  if (header_size == kCoreHeaderSize) {
    header.size = {LittleEndian(file, 18, 2), LittleEndian(file, 20, 2)};
    header.pixel_bits = LittleEndian(file, 24, 2);
  } else {
    const int64_t height = static_cast<int32_t>(LittleEndian(file, 22, 4));
    header.size = {static_cast<int32_t>(LittleEndian(file, 18, 4)), std::abs(height)};
    header.top_down = height < 0;
    header.pixel_bits = LittleEndian(file, 28, 2);
    if (header_size >= 20) header.compression = LittleEndian(file, 30, 4);
  }
  if (!IsSupported(header.compression, header.pixel_bits)) {
    throw Error(fmt::format("BMP compression {} with {} bits a pixel is not supported",
                            header.compression, header.pixel_bits));
  }
  header.masks = ReadMasks(file, header, header_size);

  // The palette is whatever lies between the header and the pixels.
  const size_t entry_size = header_size == kCoreHeaderSize ? 3 : 4;
  size_t offset = kFileHeaderSize + header_size;
  if (header.pixel_offset < offset) throw Error("bad BMP: the pixels start inside the header");
  for (Rgba8& color : header.palette) {
    color.a = 255;
    if (offset + entry_size > header.pixel_offset) continue;
    const Bytes entry = Slice(file, offset, entry_size);
    color = {entry[2], entry[1], entry[0], 255};
    offset += entry_size;
  }
  return header;
}

Rgba8* FileRow(Image& image, const Header& header, size_t y) {
  const auto row = static_cast<int>(y);
  return image.Row(header.top_down ? row : image.height() - 1 - row);
}

// The x-th group of `bits` bits, from the high end of each byte.
size_t PackedIndex(Bytes bytes, size_t x, size_t bits) {
  return (bytes[x * bits / 8] >> (8 - bits - x * bits % 8)) & ((1U << bits) - 1);
}

uint8_t MaskedChannel(uint32_t pixel, uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const uint64_t value = (pixel & mask) >> shift;
  const uint64_t full = mask >> shift;
  return static_cast<uint8_t>(full == 255 ? value : (value * 255 + full / 2) / full);
}

void DecodeRows(Bytes file, const Header& header, Image& image) {
  const auto width = static_cast<size_t>(image.width());
  const size_t bits = header.pixel_bits;
  const size_t stride = (width * bits + 31) / 32 * 4;
  const auto& [red, green, blue, alpha] = header.masks;
  for (size_t y = 0; y < static_cast<size_t>(image.height()); ++y) {
    const Bytes bytes = Slice(file, header.pixel_offset + y * stride, (width * bits + 7) / 8);
    Rgba8* row = FileRow(image, header, y);
    for (size_t x = 0; x < width; ++x) {
      if (bits <= 8) {
        row[x] = header.palette[PackedIndex(bytes, x, bits)];
      } else if (bits == 24) {
        row[x] = {bytes[3 * x + 2], bytes[3 * x + 1], bytes[3 * x], 255};
      } else {
        const uint32_t pixel = LittleEndian(bytes, x * bits / 8, bits / 8);
        row[x] = {MaskedChannel(pixel, red), MaskedChannel(pixel, green),
                  MaskedChannel(pixel, blue), MaskedChannel(pixel, alpha)};
      }
    }
  }
  IgnoreUnusedAlpha(image);
}

void DecodeRuns(Bytes file, const Header& header, Image& image) {
  enum Escape { kEndOfRow, kEndOfImage, kSkip };
  std::ranges::fill(image.values(), header.palette[0]);
  const auto width = static_cast<size_t>(image.width());
  const auto height = static_cast<size_t>(image.height());
  const size_t bits = header.pixel_bits;
  size_t x = 0;
  size_t y = 0;
  const auto put = [&](size_t index) {
    if (x < width) FileRow(image, header, y)[x++] = header.palette[index];
  };
  size_t offset = header.pixel_offset;
  const auto take = [&](size_t size) {
    return Slice(file, std::exchange(offset, offset + size), size);
  };
  while (y < height && (y + 1 < height || x < width)) {
    const Bytes code = take(2);
    if (code[0] > 0) {
      for (size_t i = 0; i < code[0]; ++i) put(PackedIndex(code.last(1), i % (8 / bits), bits));
    } else if (code[1] == kEndOfRow) {
      x = 0;
      ++y;
    } else if (code[1] == kEndOfImage) {
      return;
    } else if (code[1] == kSkip) {
      const Bytes distance = take(2);
      x += distance[0];
      y += distance[1];
    } else {
      const Bytes literal = take((code[1] * bits + 15) / 16 * 2);
      for (size_t i = 0; i < code[1]; ++i) put(PackedIndex(literal, i, bits));
    }
  }
}

void Decode(Bytes file, Image& image) {
  const Header header = ReadHeader(file);
  if (header.compression == kRle4 || header.compression == kRle8) {
    DecodeRuns(file, header, image);
  } else {
    DecodeRows(file, header, image);
  }
}

}  // namespace

const Decoder kBmpDecoder{
    .recognizes = [](Bytes file) { return HasTextAt(file, 0, "BM"); },
    .read_size = [](Bytes file) { return ReadHeader(file).size; },
    .decode = Decode,
};

}  // namespace rastrum::image
