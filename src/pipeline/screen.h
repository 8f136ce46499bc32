// The pipeline's own coordinates, and the primitives that travel between its stages.
//
// Raster space is clip space with the viewport already applied: x / w and y / w are pixels from
// the top left corner, and z / w is depth, which runs from 1 at the near plane to 0 at the far
// plane because floats are densest near 0.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "rastrum/shader_batch.h"

namespace rastrum {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

// Primitives are clipped this many pixels from the image's centre. It is as far as lets an edge
// function cross a tile in 32 bits.
inline constexpr int kGuardBand = 16000;

// One task draws one tile. One wide value holds one block, row by row.
inline constexpr int kTileBits = 6;
inline constexpr int kTileSide = 1 << kTileBits;
inline constexpr int kBlockBits = 2;
inline constexpr int kBlockSide = 1 << kBlockBits;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;

// The most samples that colour can have, and that depth can: one more, at the pixel's centre.
inline constexpr int kMaxColorSamples = 8;
inline constexpr int kMaxSamples = kMaxColorSamples + 1;

// A range of pixels or tiles that includes both its ends.
struct Box {
  int x0, y0, x1, y1;

  bool empty() const { return x0 > x1 || y0 > y1; }
  int area() const { return (x1 - x0 + 1) * (y1 - y0 + 1); }
  Box Within(const Box& other) const {
    return {std::max(x0, other.x0), std::max(y0, other.y0), std::min(x1, other.x1),
            std::min(y1, other.y1)};
  }
  Box Tiles() const { return {x0 >> kTileBits, y0 >> kTileBits, x1 >> kTileBits, y1 >> kTileBits}; }
  Box PixelsOfTiles() const {
    return {x0 * kTileSide, y0 * kTileSide, (x1 + 1) * kTileSide - 1, (y1 + 1) * kTileSide - 1};
  }
};

// A vertex after projection. Behind it lie the values to interpolate, in quads of four floats:
// first 1 / w, then each varying / w. Those are linear across the screen.
struct ScreenVertex {
  // In place of x, for a vertex that must be clipped away.
  static constexpr int32_t kOutside = std::numeric_limits<int32_t>::min();

  int32_t x;  // in subpixels
  int32_t y;
  float depth;
  // The way from here to the first quad, and on to the next; negated if the instance is mirrored.
  int32_t signed_stride;
};

// What a cluster's array of ScreenVertex starts with.
struct alignas(64) VertexHeader {
  int32_t count;
  int32_t draw;
  int32_t instance;
  int32_t cluster;

  ScreenVertex* vertices() { return reinterpret_cast<ScreenVertex*>(this + 1); }
  const ScreenVertex* At(uint16_t byte_offset) const {
    return reinterpret_cast<const ScreenVertex*>(reinterpret_cast<const std::byte*>(this + 1) +
                                                 byte_offset);
  }
};

// A triangle, line or point of a cluster. Lines and points repeat their last corner.
struct Indices {
  std::array<uint16_t, 3> byte_offsets;  // among the cluster's ScreenVertex
  uint16_t in_cluster;                   // the pieces of a clipped triangle share this
};

// One that may cover a sample.
struct Primitive {
  const VertexHeader* header;
  Indices indices;

  const ScreenVertex* Corner(int corner) const { return header->At(indices.byte_offsets[corner]); }
};

}  // namespace rastrum
