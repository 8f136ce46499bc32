// A texture as the sampler reads it: every mip level in linear light, so that filtering needs no
// decoding.
//
// Levels are cut into square tiles, which keep neighbours close in memory. A tile has one more
// column and row, which repeat the texels that follow, so the four texels of a bilinear sample are
// always in one tile. After a level's last column and row come its first.
//
// The top level is three quarters of the whole, and a small picture reads little of it. Its tiles
// are filled when they are first needed.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "rastrum/color.h"
#include "rastrum/image.h"
#include "rastrum/memory.h"

namespace rastrum {

struct MipLayout {
  static constexpr int kMaxLevels = 16;
  static constexpr int kTileBits = 5;
  static constexpr int kTileSide = 1 << kTileBits;
  static constexpr int kRowStride = kTileSide + 1;

  MipLayout(int top_width, int top_height);

  int levels = 0;
  int tile_texels;  // fewer in a texture that is lower than a tile
  std::array<int32_t, kMaxLevels> width{};
  std::array<int32_t, kMaxLevels> height{};
  std::array<int32_t, kMaxLevels> tiles_across{};
  std::array<int32_t, kMaxLevels> first_tile{};  // with the total after the last level
};

class MipChain : public MipLayout {
 public:
  static constexpr int kOne = 32767;
  using Texel = std::array<int16_t, 4>;

  // The image must outlive the chain.
  MipChain(const Image& image, Encoding encoding);

  const Texel* texels() const { return texels_.data(); }

  // Call this before reading tiles of the top level, from any thread.
  void NeedTopTiles(std::span<const int32_t> tiles) const;

 private:
  struct TopTile {
    std::once_flag filling;
    std::atomic<bool> filled = false;
  };

  Texel* RowOf(int level, int tile_x, int tile_y, int row) const;
  void Decode(std::span<const Rgba8> pixels, Texel* out) const;
  void FillTopTile(int tile) const;
  void ReadRow(int level, int y, Texel* out) const;
  void WriteRow(int level, int y, const Texel* row);
  void Halve(int level);

  const Image& image_;
  Encoding encoding_;
  mutable BulkVector<Texel> texels_;
  mutable std::vector<TopTile> top_tiles_;
  mutable std::atomic<int> unfilled_;
};

}  // namespace rastrum
