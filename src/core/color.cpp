#include "rastrum/color.h"

#include <array>

#include "core/portable_math.h"

namespace rastrum {

float SrgbToLinear(float encoded) {
  if (encoded <= 0.04045F) return encoded / 12.92F;
  return static_cast<float>(portable::Pow((encoded + 0.055) / 1.055, 2.4));
}

float SrgbByteToLinear(uint8_t encoded) {
  static const auto kTable = [] {
    std::array<float, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      table[byte] = SrgbToLinear(static_cast<float>(byte) / 255);
    }
    return table;
  }();
  return kTable[encoded];
}

Color SrgbToLinear(const Color& encoded) {
  return {SrgbToLinear(encoded.r), SrgbToLinear(encoded.g), SrgbToLinear(encoded.b), encoded.a};
}

}  // namespace rastrum
