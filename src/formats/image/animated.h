// Animations that loop for ever. Each frame replaces the one before, so frames can be encoded in
// any order; the file is their bytes one after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "rastrum/image.h"

namespace rastrum::image {

std::vector<std::byte> EncodeGifFrame(const Image& image, int centiseconds, bool is_first,
                                      bool is_last);

std::vector<std::byte> EncodeWebpFrame(const Image& image, int milliseconds, bool is_first);
// To be written over the file's first bytes once its size is known.
std::vector<std::byte> WebpFileStart(uint64_t file_size);

}  // namespace rastrum::image
