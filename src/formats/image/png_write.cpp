// PNG out: the Paeth filter and zlib's run-length strategy. On rendered pictures that packs as well
// as a quick search for matches does, in less time. Bands of rows are packed in parallel and joined
// into one deflate stream. The bands depend only on the image, and so do the bytes.
#include <libdeflate.h>

#include <array>
#include <cstring>
#include <memory>

#define ZLIB_CONST
#include <zlib.h>

#include "core/parallel.h"
#include "formats/image/codec.h"
#include "formats/image/paeth.h"

namespace rastrum::image {
namespace {

constexpr size_t kBandBytes = size_t{64} << 10;

struct Band {
  std::vector<uint8_t> packed;
  size_t filtered_size = 0;
  uint32_t adler = 0;
};

ByteVector LoadBytes(const uint8_t* bytes) {
  ByteVector loaded;
  std::memcpy(&loaded, bytes, sizeof(loaded));
  return loaded;
}

// What one thread reuses from band to band.
class Packer {
 public:
  explicit Packer(const PngRows& image)
      : image_(image), row_(image.row_bytes() + 2 * sizeof(ByteVector)), above_(row_) {
    constexpr int kMemoryLevel = 8;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, kMemoryLevel, Z_RLE) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  ~Packer() { deflateEnd(&stream_); }

  // Every band but the last leaves the stream open, at a byte boundary.
  Band Pack(int first_row, int end_row) {
    constexpr size_t kRoomToFlush = 16;
    const std::span<const uint8_t> filtered = Filter(first_row, end_row);
    deflateReset(&stream_);
    packed_.resize(deflateBound(&stream_, filtered.size()) + kRoomToFlush);
    stream_.next_in = filtered.data();
    stream_.avail_in = static_cast<uInt>(filtered.size());
    stream_.next_out = packed_.data();
    stream_.avail_out = static_cast<uInt>(packed_.size());
    if (deflate(&stream_, end_row < image_.height ? Z_SYNC_FLUSH : Z_FINISH) < 0 ||
        stream_.avail_out == 0) {
      throw Error("cannot compress the image");
    }
    return {.packed = {packed_.data(), stream_.next_out},
            .filtered_size = filtered.size(),
            .adler = libdeflate_adler32(1, filtered.data(), filtered.size())};
  }

 private:
  std::span<const uint8_t> Filter(int first_row, int end_row) {
    constexpr uint8_t kPaethFilter = 4;
    const size_t row_bytes = image_.row_bytes();
    const size_t pixel_bytes = row_bytes / image_.width;
    const size_t size = (row_bytes + 1) * static_cast<size_t>(end_row - first_row);
    filtered_.resize(size + sizeof(ByteVector));
    std::ranges::fill(row_, 0);
    if (first_row > 0) TakeRow(first_row - 1);
    uint8_t* out = filtered_.data();
    for (int y = first_row; y < end_row; ++y, out += row_bytes) {
      TakeRow(y);
      *out++ = kPaethFilter;
      const uint8_t* row = &row_[sizeof(ByteVector)];
      const uint8_t* above = &above_[sizeof(ByteVector)];
      for (size_t x = 0; x < row_bytes; x += sizeof(ByteVector)) {
        const ByteVector rest =
            LoadBytes(row + x) - Paeth(LoadBytes(row + x - pixel_bytes), LoadBytes(above + x),
                                       LoadBytes(above + x - pixel_bytes));
        std::memcpy(out + x, &rest, sizeof(rest));
      }
    }
    return {filtered_.data(), size};
  }

  void TakeRow(int y) {
    row_.swap(above_);
    std::copy_n(image_.bytes + y * image_.row_bytes(), image_.row_bytes(),
                &row_[sizeof(ByteVector)]);
  }

  const PngRows& image_;
  z_stream stream_{};
  std::vector<uint8_t> row_, above_;  // with zeros at both ends
  BulkVector<uint8_t> filtered_;
  BulkVector<uint8_t> packed_;
};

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
  const int band_rows = static_cast<int>(kBandBytes / image.row_bytes()) + 1;
  std::vector<Band> bands(static_cast<size_t>((image.height + band_rows - 1) / band_rows));
  std::vector<std::unique_ptr<Packer>> packers(static_cast<size_t>(ThreadCount()));
  ParallelFor(bands.size(), [&](size_t band, int worker) {
    const int first_row = static_cast<int>(band) * band_rows;
    std::unique_ptr<Packer>& packer = packers[static_cast<size_t>(worker)];
    if (!packer) packer = std::make_unique<Packer>(image);
    bands[band] = packer->Pack(first_row, std::min(first_row + band_rows, image.height));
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
