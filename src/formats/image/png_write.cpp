// PNG out: the Up filter and libdeflate. Bands of rows are packed in parallel and joined into one
// deflate stream. The bands depend only on the image, and so do the bytes.
#include <libdeflate.h>

#include <array>
#include <memory>

#define ZLIB_CONST
#include <zlib.h>

#include "core/parallel.h"
#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr size_t kBandBytes = size_t{1} << 20;
constexpr int kCompressionLevel = 1;

struct Band {
  std::vector<uint8_t> packed;
  size_t filtered_size = 0;
  uint32_t adler = 0;
};

// What one thread reuses from band to band.
struct Packer {
  std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor{
      nullptr, libdeflate_free_compressor};
  BulkVector<uint8_t> filtered;
  BulkVector<uint8_t> packed;
};

void FilterRows(const PngRows& image, int first_row, int end_row, BulkVector<uint8_t>& filtered) {
  constexpr uint8_t kNoFilter = 0;
  constexpr uint8_t kUpFilter = 2;
  const size_t row_bytes = image.row_bytes();
  filtered.resize((row_bytes + 1) * static_cast<size_t>(end_row - first_row));
  uint8_t* out = filtered.data();
  for (int y = first_row; y < end_row; ++y, out += row_bytes) {
    const uint8_t* row = image.bytes + static_cast<size_t>(y) * row_bytes;
    *out++ = y == 0 ? kNoFilter : kUpFilter;
    if (y == 0) {
      std::copy_n(row, row_bytes, out);
    } else {
      std::transform(row, row + row_bytes, row - row_bytes, out, std::minus<uint8_t>());
    }
  }
}

// libdeflate only writes whole streams. To let another follow, this unmarks the final block and
// ends on a byte boundary with an empty stored block. zlib finds where the blocks start and end.
void LeaveStreamOpen(std::vector<uint8_t>& packed, std::span<uint8_t> scratch) {
  constexpr int kUnusedBitsMask = 63;
  constexpr int kInFinalBlock = 64;
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = scratch.data();
  stream.avail_out = static_cast<uInt>(scratch.size());
  size_t block_start_bit = 0;
  size_t block_end_bit = 0;
  int status = Z_OK;
  while (status == Z_OK && (stream.data_type & kInFinalBlock) == 0) {
    status = inflate(&stream, Z_BLOCK);
    block_start_bit = block_end_bit;
    block_end_bit = stream.total_in * 8 - static_cast<size_t>(stream.data_type & kUnusedBitsMask);
  }
  inflateEnd(&stream);
  if (status != Z_OK) throw Error("cannot compress the image");

  packed[block_start_bit / 8] &= static_cast<uint8_t>(~(1U << (block_start_bit % 8)));
  // A stored block's header is three zero bits, for which libdeflate's zero padding may have room.
  packed.resize((block_end_bit + 3 + 7) / 8);
  packed.insert(packed.end(), {0x00, 0x00, 0xFF, 0xFF});
}

Band PackBand(const PngRows& image, int first_row, int end_row, Packer& packer) {
  if (!packer.compressor) packer.compressor.reset(libdeflate_alloc_compressor(kCompressionLevel));
  if (!packer.compressor) throw std::bad_alloc();
  FilterRows(image, first_row, end_row, packer.filtered);
  const std::span<uint8_t> filtered = packer.filtered;
  packer.packed.resize(libdeflate_deflate_compress_bound(packer.compressor.get(), filtered.size()));
  const size_t size =
      libdeflate_deflate_compress(packer.compressor.get(), filtered.data(), filtered.size(),
                                  packer.packed.data(), packer.packed.size());
  Band band{.packed = {packer.packed.data(), packer.packed.data() + size},
            .filtered_size = filtered.size(),
            .adler = libdeflate_adler32(1, filtered.data(), filtered.size())};
  if (end_row < image.height) LeaveStreamOpen(band.packed, filtered);
  return band;
}

std::array<uint8_t, 4> BigEndian(size_t value) {
  return {static_cast<uint8_t>(value >> 24), static_cast<uint8_t>(value >> 16),
          static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
}

template <class Range>
void Append(std::vector<std::byte>& file, const Range& bytes) {
  const size_t start = file.size();
  file.resize(start + bytes.size());
  std::ranges::copy(std::as_bytes(std::span(bytes)), file.data() + start);
}

void AppendChunk(std::vector<std::byte>& file, std::string_view type,
                 std::initializer_list<Bytes> parts) {
  size_t size = 0;
  for (const Bytes part : parts) size += part.size();
  Append(file, BigEndian(size));
  const size_t start = file.size();
  Append(file, type);
  for (const Bytes part : parts) Append(file, part);
  Append(file, BigEndian(libdeflate_crc32(0, &file[start], file.size() - start)));
}

}  // namespace

std::vector<std::byte> EncodePng(const Image& image) {
  return EncodePngRows(
      {reinterpret_cast<const uint8_t*>(image.Row(0)), image.width(), image.height()});
}

std::vector<std::byte> EncodePngRows(const PngRows& image) {
  // Filter and pack the bands.
  const auto width = static_cast<size_t>(image.width);
  const int band_rows = static_cast<int>(kBandBytes / image.row_bytes());
  std::vector<Band> bands(static_cast<size_t>((image.height + band_rows - 1) / band_rows));
  std::vector<Packer> packers(static_cast<size_t>(ThreadCount()));
  ParallelFor(bands.size(), [&](size_t band, int worker) {
    const int first_row = static_cast<int>(band) * band_rows;
    bands[band] = PackBand(image, first_row, std::min(first_row + band_rows, image.height),
                           packers[static_cast<size_t>(worker)]);
  });

  // Write the header and one chunk for each band.
  constexpr size_t kRoomForFraming = 64;
  constexpr std::array<uint8_t, 4> kColorTypes{0, 4, 2, 6};
  const std::array<uint8_t, 5> layout{static_cast<uint8_t>(image.bits),
                                      kColorTypes.at(image.channels - 1), 0, 0, 0};
  constexpr std::array<uint8_t, 2> kZlibHeader{0x78, 0x01};
  size_t capacity = kRoomForFraming;
  for (const Band& band : bands) capacity += band.packed.size() + kRoomForFraming;
  std::vector<std::byte> file;
  file.reserve(capacity);
  Append(file, std::string_view("\x89PNG\r\n\x1A\n"));
  AppendChunk(file, "IHDR",
              {BigEndian(width), BigEndian(static_cast<size_t>(image.height)), layout});
  uLong adler = 1;
  for (Band& band : bands) {
    adler = adler32_combine(adler, band.adler, static_cast<z_off_t>(band.filtered_size));
    const std::array<uint8_t, 4> checksum = BigEndian(adler);
    const std::vector<uint8_t> packed = std::move(band.packed);
    AppendChunk(file, "IDAT",
                {&band == &bands.front() ? Bytes(kZlibHeader) : Bytes(), packed,
                 &band == &bands.back() ? Bytes(checksum) : Bytes()});
  }
  AppendChunk(file, "IEND", {});
  return file;
}

}  // namespace rastrum::image
