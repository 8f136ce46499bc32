// Writes OpenEXR: scan lines of 32-bit floats with premultiplied alpha, ZIP-compressed. That takes
// no more than deflate, so it works in builds without the OpenEXR library.
#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <string>

#include "core/parallel.h"
#include "formats/image/float_codec.h"

namespace rastrum::image {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kRowsPerBlock = 16;

template <class... Values>
std::string BytesOf(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return bytes;
}

// Interleaved values. The file lists its channels by name, which is in the opposite order.
struct Channels {
  const float* values;
  int width;
  int height;
  int count;
};

std::string Header(int width, int height, int channel_count) {
  constexpr int32_t kVersion = 2;
  constexpr int32_t kFloat = 2;
  constexpr char kZip = 3;
  std::string header = std::string(kExrSignature) + BytesOf(kVersion);
  const auto add = [&](const std::string& name, const char* type, const std::string& value) {
    header += name + '\0' + type + '\0' + BytesOf(static_cast<int32_t>(value.size())) + value;
  };
  std::string channels;
  const std::string_view names =
      channel_count == 1 ? "Y" : std::string_view("ABGR").substr(4 - channel_count);
  for (const char name : names) channels += BytesOf(name, '\0', kFloat, 0, 1, 1);
  add("channels", "chlist", channels + '\0');
  add("compression", "compression", BytesOf(kZip));
  add("dataWindow", "box2i", BytesOf(0, 0, width - 1, height - 1));
  add("displayWindow", "box2i", BytesOf(0, 0, width - 1, height - 1));
  add("lineOrder", "lineOrder", BytesOf('\0'));
  add("pixelAspectRatio", "float", BytesOf(1.F));
  add("screenWindowCenter", "v2f", BytesOf(0.F, 0.F));
  add("screenWindowWidth", "float", BytesOf(1.F));
  return header + '\0';
}

// The even bytes and then the odd ones, as differences, deflated; or as they are if that is no
// more.
std::string Compress(std::string_view plain) {
  std::vector<uint8_t> mixed(plain.size());
  for (size_t i = 0; i < plain.size(); ++i) mixed[i / 2 + i % 2 * (plain.size() / 2)] = plain[i];
  for (size_t i = mixed.size() - 1; i > 0; --i) mixed[i] += 128 - mixed[i - 1];

  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(plain.size() - 1, '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), mixed.data(), mixed.size(),
                                         packed.data(), packed.size()));
  return packed.empty() ? std::string(plain) : packed;
}

std::string Block(const Channels& image, int first_row, bool premultiplies) {
  std::vector<float> values;
  for (int y = first_row; y < std::min(first_row + kRowsPerBlock, image.height); ++y) {
    for (int channel = image.count - 1; channel >= 0; --channel) {
      const float* pixel = image.values + static_cast<size_t>(y) * image.width * image.count;
      for (int x = 0; x < image.width; ++x, pixel += image.count) {
        values.push_back(premultiplies && channel < 3 ? pixel[channel] * pixel[3] : pixel[channel]);
      }
    }
  }
  const std::string data =
      Compress({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  return BytesOf(first_row, static_cast<int32_t>(data.size())) + data;
}

std::vector<std::byte> Encode(const Channels& image, bool premultiplies) {
  std::vector<std::string> blocks((image.height + kRowsPerBlock - 1) / kRowsPerBlock);
  ParallelFor(blocks.size(), [&](size_t i, int /*worker*/) {
    blocks[i] = Block(image, static_cast<int>(i) * kRowsPerBlock, premultiplies);
  });

  std::vector<std::byte> file;
  const auto append = [&](const std::string& text) {
    const auto bytes = std::as_bytes(std::span(text));
    file.insert(file.end(), bytes.begin(), bytes.end());
  };
  append(Header(image.width, image.height, image.count));
  uint64_t offset = file.size() + blocks.size() * sizeof(uint64_t);
  for (const std::string& block : blocks) {
    append(BytesOf(offset));
    offset += block.size();
  }
  for (const std::string& block : blocks) append(block);
  return file;
}

}  // namespace

std::vector<std::byte> EncodeExr(const FloatImage& image) {
  return Encode({&image(0, 0).r, image.width(), image.height(), 4}, true);
}

std::vector<std::byte> EncodeExrChannels(const float* values, int width, int height, int channels) {
  return Encode({values, width, height, channels}, false);
}

}  // namespace rastrum::image
