// The formats that hold light brighter than white. They fail as those in codec.h do.
#pragma once

#include <filesystem>

#include "formats/image/codec.h"

namespace rastrum::image {

bool IsRadiance(Bytes file);
FloatImage DecodeRadiance(Bytes file, uint64_t max_pixels);

inline constexpr std::string_view kExrSignature = "\x76\x2F\x31\x01";
FloatImage ReadExr(const std::filesystem::path& path, uint64_t max_pixels);
std::vector<std::byte> EncodeExr(const FloatImage& image);
// Interleaved values as they are: one channel as Y, and two to four as R, G, B and A.
std::vector<std::byte> EncodeExrChannels(const float* values, int width, int height, int channels);

// Throws unless an image of this size may be read.
void CheckSize(Size size, uint64_t max_pixels);

}  // namespace rastrum::image
