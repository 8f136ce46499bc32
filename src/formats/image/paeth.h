// PNG's Paeth predictor, for sixteen bytes at once.
#pragma once

#include <bit>
#include <cstdint>

namespace rastrum::image {

using ByteVector = uint8_t __attribute__((vector_size(16)));

inline ByteVector Min(ByteVector a, ByteVector b) { return a < b ? a : b; }
inline ByteVector Max(ByteVector a, ByteVector b) { return a < b ? b : a; }
inline ByteVector Distance(ByteVector a, ByteVector b) { return Max(a, b) - Min(a, b); }

// Whichever of the three is nearest to left + up - corner, without leaving eight bits: where left
// and up lie on the same side of the corner, it cannot be the nearest, and 255 stands for its
// distance.
inline ByteVector Paeth(ByteVector left, ByteVector up, ByteVector corner) {
  const ByteVector to_left = Distance(up, corner);
  const ByteVector to_up = Distance(left, corner);
  const auto same_side = std::bit_cast<ByteVector>((left >= corner) == (up >= corner));
  const ByteVector to_corner = Distance(to_left, to_up) | same_side;
  const ByteVector nearer = to_left <= to_up ? left : up;
  return Min(to_left, to_up) <= to_corner ? nearer : corner;
}

}  // namespace rastrum::image
