// Between colours and the four bytes of a pixel.
#pragma once

#include "rastrum/color.h"
#include "rastrum/simd/math.h"

RASTRUM_SIMD_BEGIN

// From 0..1 to 0..255, within 0.04 of the sRGB curve.
RASTRUM_INLINE Float SrgbLevel(Float linear) {
  const Float curve = Polynomial(Sqrt(linear), -10.7691402F, 401.693884F, -484.364867F, 994.096439F,
                                 -1275.79691F, 871.755753F, -241.653155F);
  return Select(linear <= 0.0031308F, linear * (12.92F * 255), curve);
}

// Takes straight alpha. Values are cut off at 0 and 1, and NaN gives 0.
RASTRUM_INLINE Int Encode(const Vec4& color, Encoding encoding) {
  const Vec4 c = Saturate(color);
  const Vec3 levels = encoding == Encoding::kSrgb
                          ? Vec3(SrgbLevel(c.x), SrgbLevel(c.y), SrgbLevel(c.z))
                          : c.xyz() * 255.F;
  // Adding 2^23 rounds to a whole number and leaves it in the low byte.
  const auto rounded = [](Float level) { return BitsOf(level + 0x1p23F); };
  return (rounded(levels.x) & 0xFF) | rounded(levels.y) << 8 | rounded(levels.z) << 16 |
         rounded(c.w * 255.F) << 24;
}

// Encode() gives the same bytes back.
RASTRUM_INLINE Vec4 Decode(Int pixels, Encoding encoding) {
  const auto channel = [&pixels](int shift) { return ToFloat(pixels >> shift & 0xFF) / 255.F; };
  const auto linear = [encoding](Float value) {
    if (encoding == Encoding::kLinear) return value;
    return Select(value <= 0.04045F, value / 12.92F, Pow((value + 0.055F) / 1.055F, 2.4F));
  };
  return {linear(channel(0)), linear(channel(8)), linear(channel(16)), channel(24)};
}

RASTRUM_INLINE Vec4 Premultiply(const Vec4& color) { return {color.xyz() * color.w, color.w}; }

RASTRUM_INLINE Vec4 Unpremultiply(const Vec4& color) {
  if (All(color.w == 1.F)) return color;
  return {color.xyz() * Select(color.w > 0.F, 1.F / color.w, 0.F), color.w};
}

RASTRUM_SIMD_END
