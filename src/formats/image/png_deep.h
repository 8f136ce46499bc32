// PNG files with all of their 16 bits.
#pragma once

#include "formats/image/codec.h"

namespace rastrum::image {

struct Rgba16 {
  uint16_t r, g, b, a;
};

bool IsDeepPng(Bytes file);
Grid<Rgba16> DecodeDeepPng(Bytes file);

}  // namespace rastrum::image
