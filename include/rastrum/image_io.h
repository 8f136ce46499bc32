// Reading and writing image files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rastrum/image.h"

namespace rastrum {

inline constexpr uint64_t kDefaultMaxImagePixels = uint64_t{kMaxImageSide} * kMaxImageSide;

// The contents decide the format. Both throw an Error that names the file and the cause.
Image LoadImage(const std::filesystem::path& path, uint64_t max_pixels = kDefaultMaxImagePixels);
// `name` stands for the file in messages.
Image DecodeImage(std::span<const std::byte> bytes, const std::string& name = "<memory>",
                  uint64_t max_pixels = kDefaultMaxImagePixels);

// The extension decides the format. The file appears whole or not at all. A format without alpha
// shows the image over white.
void SaveImage(const Image& image, const std::filesystem::path& path);
// `format` is one of WritableImageFormats(), in any letter case.
std::vector<std::byte> EncodeImage(const Image& image, std::string_view format);

// Reads a Radiance (.hdr) or OpenEXR file, or anything that LoadImage() reads, as linear light. EXR
// values come in half precision, and those over 65,504 as that.
FloatImage LoadFloatImage(const std::filesystem::path& path,
                          uint64_t max_pixels = kDefaultMaxImagePixels);
// The only format is "exr", with 32-bit floats. An Image saved as EXR is first decoded from sRGB.
void SaveImage(const FloatImage& image, const std::filesystem::path& path);
std::vector<std::byte> EncodeImage(const FloatImage& image, std::string_view format);

// Extensions in lower case, without the dot.
std::vector<std::string> ReadableImageFormats();
std::vector<std::string> WritableImageFormats();

}  // namespace rastrum
