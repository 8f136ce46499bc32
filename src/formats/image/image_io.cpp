#include "rastrum/image_io.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/ascii.h"
#include "formats/file_bytes.h"
#include "formats/image/codec.h"
#include "formats/image/float_codec.h"
#include "formats/image_size.h"
#include "rastrum/file_io.h"

namespace rastrum {
namespace {

FloatImage ToLinear(const Image& image) {
  auto linear = FloatImage::Uninitialized(image.width(), image.height());
  std::ranges::transform(image.values(), linear.values().begin(), [](Rgba8 pixel) {
    return Color(SrgbByteToLinear(pixel.r), SrgbByteToLinear(pixel.g), SrgbByteToLinear(pixel.b),
                 static_cast<float>(pixel.a) / 255);
  });
  return linear;
}

std::vector<std::byte> EncodeLinearExr(const Image& image) {
  return image::EncodeExr(ToLinear(image));
}

struct Encoder {
  std::string_view format;
  std::vector<std::byte> (*encode)(const Image& image);
};

constexpr std::array<Encoder, 5> kEncoders{{{"png", image::EncodePng},
                                            {"jpg", image::EncodeJpeg},
                                            {"jpeg", image::EncodeJpeg},
                                            {"webp", image::EncodeWebp},
                                            {"exr", EncodeLinearExr}}};

// TGA has no signature, so it comes last.
constexpr std::array kDecoders{&image::kPngDecoder, &image::kJpegDecoder, &image::kWebpDecoder,
                               &image::kBmpDecoder, &image::kTgaDecoder};

image::Bytes AsUnsigned(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

const image::Decoder& DecoderFor(image::Bytes file) {
  for (const image::Decoder* decoder : kDecoders) {
    if (decoder->recognizes(file)) return *decoder;
  }
  throw Error(file.empty() ? "the file is empty" : "not a PNG, JPEG, WebP, TGA or BMP image");
}

// Puts `name` before the message of any failure in `work`.
template <class Work>
auto Naming(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format("{}: not enough memory for the image", name));
  }
}

int Narrow(int64_t side) {
  return static_cast<int>(std::clamp<int64_t>(side, INT32_MIN, INT32_MAX));
}

template <class Picture>
void Save(const Picture& image, const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  const std::string format = extension.empty() ? "" : extension.substr(1);
  WriteFileAtomically(path, Naming(path.string(), [&] { return EncodeImage(image, format); }));
}

}  // namespace

void image::CheckSize(Size size, uint64_t max_pixels) {
  CheckImageSize(Narrow(size.width), Narrow(size.height));
  if (static_cast<uint64_t>(size.width * size.height) > max_pixels) {
    throw Error(
        fmt::format("{}x{} is past the limit of {} pixels", size.width, size.height, max_pixels));
  }
}

std::pair<int, int> ImageSize(std::span<const std::byte> bytes, const std::string& name) {
  return Naming(name, [file = AsUnsigned(bytes)] {
    const image::Size size = DecoderFor(file).read_size(file);
    image::CheckSize(size, kDefaultMaxImagePixels);
    return std::pair(Narrow(size.width), Narrow(size.height));
  });
}

Image DecodeImage(std::span<const std::byte> bytes, const std::string& name, uint64_t max_pixels) {
  const std::pair<int, int> size = ImageSize(bytes, name);
  return Naming(name, [&, file = AsUnsigned(bytes)] {
    image::CheckSize({size.first, size.second}, max_pixels);
    Image image = Image::Uninitialized(size.first, size.second);
    DecoderFor(file).decode(file, image);
    return image;
  });
}

Image LoadImage(const std::filesystem::path& path, uint64_t max_pixels) {
  return DecodeImage(FileBytes(path).bytes(), path.string(), max_pixels);
}

std::vector<std::byte> EncodeImage(const Image& image, std::string_view format) {
  CheckImageSize(image.width(), image.height());
  for (const Encoder& encoder : kEncoders) {
    if (Matches(format, encoder.format)) return encoder.encode(image);
  }
  throw Error(fmt::format("cannot write images as {}: use png, jpg, webp or exr", Quoted(format)));
}

void SaveImage(const Image& image, const std::filesystem::path& path) { Save(image, path); }

FloatImage LoadFloatImage(const std::filesystem::path& path, uint64_t max_pixels) {
  const FileBytes contents(path);
  const image::Bytes file = AsUnsigned(contents.bytes());
  if (image::IsRadiance(file)) {
    return Naming(path.string(), [&] { return image::DecodeRadiance(file, max_pixels); });
  }
  if (image::HasTextAt(file, 0, image::kExrSignature)) {
    return Naming(path.string(), [&] { return image::ReadExr(path, max_pixels); });
  }
  if (std::ranges::none_of(kDecoders, [&](auto* decoder) { return decoder->recognizes(file); })) {
    throw Error(
        fmt::format("{}: not an HDR, EXR, PNG, JPEG, WebP, TGA or BMP image", path.string()));
  }
  return ToLinear(DecodeImage(contents.bytes(), path.string(), max_pixels));
}

std::vector<std::byte> EncodeImage(const FloatImage& image, std::string_view format) {
  CheckImageSize(image.width(), image.height());
  if (Matches(format, "exr")) return image::EncodeExr(image);
  throw Error(fmt::format("cannot write float images as {}: use exr", Quoted(format)));
}

void SaveImage(const FloatImage& image, const std::filesystem::path& path) { Save(image, path); }

std::vector<std::string> ReadableImageFormats() {
  return {"png", "jpg", "jpeg", "webp", "tga", "bmp"};
}

std::vector<std::string> WritableImageFormats() {
  std::vector<std::string> formats;
  formats.reserve(kEncoders.size());
  for (const Encoder& encoder : kEncoders) formats.emplace_back(encoder.format);
  return formats;
}

}  // namespace rastrum
