#pragma once

#include "rastrum/image.h"

namespace rastrum::bench {

// The peak signal-to-noise ratio over red, green and blue, in decibels; infinite if they are
// equal. The images are of one size.
double Psnr(const Image& a, const Image& b);

// The share of the pixels that are clearly not kBackground.
double Coverage(const Image& image);

}  // namespace rastrum::bench
