// GIF through giflib. Each frame has a palette of its own.
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "formats/image/animated.h"
#include "formats/image/palette.h"

namespace rastrum::image {
namespace {

// In memory, nothing else can go wrong.
void Check(int status) {
  if (status == GIF_ERROR) throw std::bad_alloc();
}

int Append(GifFileType* gif, const GifByteType* data, int size) try {
  auto& bytes = *static_cast<std::vector<std::byte>*>(gif->UserData);
  const auto* first = reinterpret_cast<const std::byte*>(data);
  bytes.insert(bytes.end(), first, first + size);
  return size;
} catch (const std::bad_alloc&) {
  return 0;
}

void PutEndlessLoop(GifFileType* gif) {
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  Check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  Check(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
  Check(EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()));
  Check(EGifPutExtensionTrailer(gif));
}

void PutFrame(GifFileType* gif, const Image& image, int centiseconds) {
  const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, centiseconds,
                                     PalettedImage::kClear};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  Check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

  PalettedImage reduced = ReduceToPalette(image);
  std::array<GifColorType, 256> colors{};
  std::transform(reduced.palette.begin(), reduced.palette.end(), colors.begin(), [](Rgba8 color) {
    return GifColorType{color.r, color.g, color.b};
  });
  const ColorMapObject map{colors.size(), 8, false, colors.data()};
  Check(EGifPutImageDesc(gif, 0, 0, image.width(), image.height(), false, &map));
  Check(EGifPutLine(gif, reduced.indices.Row(0), image.width() * image.height()));
}

}  // namespace

// Writes a whole file of one frame, and leaves off the ends that belong to other frames.
std::vector<std::byte> EncodeGifFrame(const Image& image, int centiseconds, bool is_first,
                                      bool is_last) {
  std::vector<std::byte> bytes;
  const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, Append, nullptr), close);
  if (!gif) throw std::bad_alloc();
  EGifSetGifVersion(gif.get(), true);
  Check(EGifPutScreenDesc(gif.get(), image.width(), image.height(), 8, 0, nullptr));
  PutEndlessLoop(gif.get());
  if (!is_first) bytes.clear();
  PutFrame(gif.get(), image, centiseconds);
  const size_t size_without_end = bytes.size();
  gif.reset();
  if (!is_last) bytes.resize(size_without_end);
  return bytes;
}

}  // namespace rastrum::image
