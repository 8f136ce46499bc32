#pragma once

#include <array>
#include <cstdint>

#include "rastrum/image.h"

namespace rastrum::image {

struct PalettedImage {
  static constexpr uint8_t kClear = 255;  // for pixels that are less than half opaque

  std::array<Rgba8, 256> palette{};
  Grid<uint8_t> indices;
};

// Exact for up to 255 colours. It does not dither, as that would crawl in an animation.
PalettedImage ReduceToPalette(const Image& image);

}  // namespace rastrum::image
