// Still WebP through libwebp. What is written is lossless.
#include <fmt/core.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>

#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr int kEffort = 1;  // from 0 to 9

void Check(VP8StatusCode status) {
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw Error(kCutShort);
  if (status != VP8_STATUS_OK) throw Error("bad WebP: the data is damaged");
}

Size ReadSize(Bytes file) {
  WebPBitstreamFeatures features{};
  Check(WebPGetFeatures(file.data(), file.size(), &features));
  if (features.has_animation != 0) throw Error("an animated WebP cannot be read as one image");
  return {features.width, features.height};
}

void Decode(Bytes file, Image& image) {
  WebPDecoderConfig config{};
  WebPInitDecoderConfig(&config);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {&image.Row(0)->r, image.width() * 4, image.values().size_bytes()};
  Check(WebPDecode(file.data(), file.size(), &config));
}

}  // namespace

const Decoder kWebpDecoder{
    .recognizes = IsWebp,
    .read_size = ReadSize,
    .decode = Decode,
};

std::vector<std::byte> EncodeWebp(const Image& image) {
  if (std::max(image.width(), image.height()) > WEBP_MAX_DIMENSION) {
    throw Error(fmt::format("WebP holds at most {} pixels a side", WEBP_MAX_DIMENSION));
  }
  WebPConfig config{};
  WebPConfigInit(&config);
  WebPConfigLosslessPreset(&config, kEffort);
  config.exact = 1;

  WebPMemoryWriter writer{};
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> writer_owner(
      &writer, WebPMemoryWriterClear);
  WebPPicture picture{};
  WebPPictureInit(&picture);
  picture.use_argb = 1;
  picture.width = image.width();
  picture.height = image.height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &writer;
  const bool encoded = WebPPictureImportRGBA(&picture, &image.Row(0)->r, image.width() * 4) != 0 &&
                       WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  if (!encoded) throw Error("not enough memory to encode the image as WebP");
  const auto* first = reinterpret_cast<const std::byte*>(writer.mem);
  return {first, first + writer.size};
}

}  // namespace rastrum::image
