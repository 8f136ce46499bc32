#pragma once

#include "formats/image/codec.h"

namespace rastrum::image {

// Decodes the kind of PNG that nearly all textures are: 8-bit RGB or RGBA, not interlaced. Returns
// false for any other kind and for any fault, which are left to libpng. The header must be good.
bool TryDecodeCommonPng(Bytes file, Image& image);

}  // namespace rastrum::image
