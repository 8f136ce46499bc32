// Decoding textures is most of the time that a textured model takes to load. libdeflate, and
// filters that work on a whole pixel at once, do it several times as fast as libpng does.
#include "formats/image/png_fast_read.h"

#include <libdeflate.h>

#include <bit>
#include <cstring>
#include <memory>

#include "formats/image/paeth.h"

namespace rastrum::image {
namespace {

// libdeflate needs room for all rows at once, where libpng needs it for two.
constexpr size_t kMostPixels = size_t{1} << 26;

// One pixel in the first four bytes of a vector register.
using Pixel = ByteVector;
using Words = uint32_t __attribute__((vector_size(16)));

Pixel Load(const void* bytes) {
  uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return std::bit_cast<Pixel>(Words{word});
}

// Reads one byte past the end of an RGB row, and ignores it.
template <class Predict>
void Unfilter(const uint8_t* in, size_t channels, const Rgba8* above, std::span<Rgba8> row,
              const Predict& predict) {
  const Rgba8 opaque{0, 0, 0, channels == 3 ? uint8_t{255} : uint8_t{0}};
  Pixel left{};
  Pixel corner{};
  for (size_t x = 0; x < row.size(); ++x) {
    const Pixel up = Load(above + x);
    left = Load(in + x * channels) + predict(left, up, corner);
    corner = up;
    row[x] = std::bit_cast<Rgba8>(std::bit_cast<Words>(left)[0] | std::bit_cast<uint32_t>(opaque));
  }
}

bool UnfilterRow(const uint8_t* in, size_t channels, const Rgba8* above, std::span<Rgba8> row) {
  enum Filter { kNone, kSub, kUp, kAverage, kPaeth };
  const auto run = [&](auto predict) { Unfilter(in + 1, channels, above, row, predict); };
  switch (in[0]) {
    case kNone:
      run([](Pixel, Pixel, Pixel) { return Pixel{}; });
      return true;
    case kSub:
      run([](Pixel left, Pixel, Pixel) { return left; });
      return true;
    case kUp:
      run([](Pixel, Pixel up, Pixel) { return up; });
      return true;
    case kAverage:
      run([](Pixel left, Pixel up, Pixel) { return (left & up) + ((left ^ up) >> 1); });
      return true;
    case kPaeth:
      run([](Pixel left, Pixel up, Pixel corner) { return Paeth(left, up, corner); });
      return true;
    default:
      return false;
  }
}

// The contents of the IDAT chunks; nothing if a colour is marked as transparent.
std::vector<uint8_t> JoinImageData(Bytes file) {
  constexpr size_t kSignatureSize = 8;
  constexpr size_t kFramingSize = 12;
  std::vector<uint8_t> data;
  data.reserve(file.size());
  for (Bytes rest = file.subspan(kSignatureSize); rest.size() >= kFramingSize;) {
    const size_t size = __builtin_bswap32(LittleEndian(rest, 0, 4));
    if (size > rest.size() - kFramingSize) break;
    if (HasTextAt(rest, 4, "tRNS")) return {};
    if (HasTextAt(rest, 4, "IDAT")) data.insert(data.end(), &rest[8], &rest[8 + size]);
    rest = rest.subspan(size + kFramingSize);
  }
  return data;
}

}  // namespace

bool TryDecodeCommonPng(Bytes file, Image& image) {
  using std::string_view_literals::operator""sv;
  constexpr size_t kFormatOffset = 24;
  const bool rgb = HasTextAt(file, kFormatOffset, "\x08\x02\0\0\0"sv);
  const bool rgba = HasTextAt(file, kFormatOffset, "\x08\x06\0\0\0"sv);
  if (!(rgb || rgba) || !HasTextAt(file, 12, "IHDR") || image.values().size() > kMostPixels)
    return false;
  const std::vector<uint8_t> packed = JoinImageData(file);
  if (packed.empty()) return false;

  const auto width = static_cast<size_t>(image.width());
  const size_t channels = rgb ? 3 : 4;
  const size_t stride = 1 + width * channels;
  BulkVector<uint8_t> rows(stride * image.height() + 1);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater ||
      libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), rows.data(),
                                 rows.size() - 1, nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }

  const std::vector<Rgba8> zeros(width);
  for (int y = 0; y < image.height(); ++y) {
    const Rgba8* above = y == 0 ? zeros.data() : image.Row(y - 1);
    if (!UnfilterRow(&rows[stride * y], channels, above, {image.Row(y), width})) return false;
  }
  return true;
}

}  // namespace rastrum::image
