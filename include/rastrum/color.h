#pragma once

#include <cstdint>
#include <glm/vec4.hpp>

namespace rastrum {

// Red, green, blue and straight alpha, each from 0 to 1.
using Color = glm::vec4;

inline constexpr Color kTransparent{0, 0, 0, 0};
inline constexpr Color kBlack{0, 0, 0, 1};
inline constexpr Color kWhite{1, 1, 1, 1};
inline constexpr Color kRed{1, 0, 0, 1};
inline constexpr Color kGreen{0, 1, 0, 1};
inline constexpr Color kBlue{0, 0, 1, 1};

// One stored pixel, with straight alpha.
struct Rgba8 {
  uint8_t r, g, b, a;
  bool operator==(const Rgba8&) const = default;
};

// How the red, green and blue bytes of an image relate to the values that shaders work with.
enum class Encoding {
  kLinear,  // value = byte / 255
  kSrgb,    // the sRGB curve
};

float SrgbToLinear(float encoded);
float SrgbByteToLinear(uint8_t encoded);
// Decodes red, green and blue, and keeps alpha.
Color SrgbToLinear(const Color& encoded);

}  // namespace rastrum
