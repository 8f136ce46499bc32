// The RIFF container of an animated WebP. libwebp's own writer keeps every frame until the end.
#include <span>
#include <string_view>

#include "formats/image/animated.h"
#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr size_t kFileStartSize = 12;

void AppendNumber(std::vector<std::byte>& bytes, uint64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes.push_back(static_cast<std::byte>(value >> (8 * i)));
}

void AppendTag(std::vector<std::byte>& bytes, std::string_view tag) {
  for (const char letter : tag) bytes.push_back(static_cast<std::byte>(letter));
}

void StartChunk(std::vector<std::byte>& bytes, std::string_view tag, uint64_t size) {
  AppendTag(bytes, tag);
  AppendNumber(bytes, size, 4);
}

void AppendSides(std::vector<std::byte>& bytes, const Image& image) {
  AppendNumber(bytes, image.width() - 1, 3);
  AppendNumber(bytes, image.height() - 1, 3);
}

}  // namespace

std::vector<std::byte> WebpFileStart(uint64_t file_size) {
  std::vector<std::byte> bytes;
  StartChunk(bytes, "RIFF", file_size - 8);
  AppendTag(bytes, "WEBP");
  return bytes;
}

std::vector<std::byte> EncodeWebpFrame(const Image& image, int milliseconds, bool is_first) {
  constexpr int kHasAlphaAndAnimation = 0x12;
  constexpr int kDoNotBlend = 0x02;
  std::vector<std::byte> bytes;
  if (is_first) {
    bytes = WebpFileStart(kFileStartSize);
    StartChunk(bytes, "VP8X", 10);
    AppendNumber(bytes, kHasAlphaAndAnimation, 4);
    AppendSides(bytes, image);
    StartChunk(bytes, "ANIM", 6);
    AppendNumber(bytes, 0, 6);  // a transparent background, and no end of loops
  }
  // A lossless still is the file's start and one chunk.
  const std::vector<std::byte> still = EncodeWebp(image);
  const std::span<const std::byte> chunk = std::span(still).subspan(kFileStartSize);
  StartChunk(bytes, "ANMF", 16 + chunk.size());
  AppendNumber(bytes, 0, 6);  // in the top left corner
  AppendSides(bytes, image);
  AppendNumber(bytes, milliseconds, 3);
  AppendNumber(bytes, kDoNotBlend, 1);
  bytes.insert(bytes.end(), chunk.begin(), chunk.end());
  return bytes;
}

}  // namespace rastrum::image
