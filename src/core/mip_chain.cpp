#include "core/mip_chain.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/pages.h"
#include "core/parallel.h"

namespace rastrum {
namespace {

using Texel = MipChain::Texel;

constexpr size_t kRowsPerTask = 32;

// byte * kOne / 255, rounded.
constexpr int16_t Widen(uint8_t byte) { return static_cast<int16_t>(byte << 7 | byte >> 1); }

const std::array<int16_t, 256>& SrgbTable() {
  static const auto kTable = [] {
    std::array<int16_t, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      const float light = SrgbByteToLinear(static_cast<uint8_t>(byte));
      table[byte] = static_cast<int16_t>(std::lround(light * MipChain::kOne));
    }
    return table;
  }();
  return kTable;
}

// How much of texels 2i, 2i + 1 and 2i + 2 lies under texel i of the next level, in 256ths. The
// third counts only when `size` is odd; when it is 1, the second is the first again.
std::array<int, 3> BoxWeights(int i, int size) {
  if (size % 2 == 0 || size == 1) return {128, 128, 0};
  const int first = (256 * (size / 2 - i) + size / 2) / size;
  const int last = (256 * (i + 1) + size / 2) / size;
  return {first, 256 - first - last, last};
}

// (a + b + c + d + 2) / 4 without leaving 16 bits, two texels at a time. May write one too many.
void HalveEvenRows(const Texel* upper, const Texel* lower, int width, Texel* out) {
  using Pair = uint16_t __attribute__((vector_size(2 * sizeof(Texel))));
  const auto sum_of_rows = [=](int x) {
    std::array<Pair, 2> rows;
    std::memcpy(rows.data(), upper + x, sizeof(Pair));
    std::memcpy(&rows[1], lower + x, sizeof(Pair));
    return rows[0] + rows[1];
  };
  for (int x = 0; x < width; x += 2) {
    const Pair first = sum_of_rows(2 * x);
    const Pair second = sum_of_rows(2 * x + 2);
    const Pair left = __builtin_shufflevector(first, second, 0, 1, 2, 3, 8, 9, 10, 11);
    const Pair right = __builtin_shufflevector(first, second, 4, 5, 6, 7, 12, 13, 14, 15);
    const Pair mean = ((left & right) + ((left ^ right) >> 1) + 1) >> 1;
    std::memcpy(out + x, &mean, sizeof(mean));
  }
}

void HalveAnyRows(const std::array<Texel*, 3>& rows, const std::array<int, 3>& weights_y,
                  int source_width, int width, Texel* out) {
  for (int x = 0; x < width; ++x) {
    const auto weights_x = BoxWeights(x, source_width);
    std::array<int, 4> sum{};
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) {
        const int weight = weights_x[i] * weights_y[j];
        if (weight == 0) continue;
        for (int c = 0; c < 4; ++c) sum[c] += weight * rows[j][2 * x + i][c];
      }
    }
    for (int c = 0; c < 4; ++c) out[x][c] = static_cast<int16_t>((sum[c] + 32768) >> 16);
  }
}

}  // namespace

MipLayout::MipLayout(int top_width, int top_height)
    : tile_texels(kRowStride * (std::min(top_height, kTileSide) + 1)) {
  for (int side = std::max(top_width, top_height); side >= 1; side /= 2) {
    const int level = levels++;
    width[level] = std::max(1, top_width >> level);
    height[level] = std::max(1, top_height >> level);
    tiles_across[level] = (width[level] + kTileSide - 1) / kTileSide;
    const int tiles_down = (height[level] + kTileSide - 1) / kTileSide;
    first_tile[levels] = first_tile[level] + tiles_across[level] * tiles_down;
  }
}

MipChain::MipChain(const Image& image, Encoding encoding)
    : MipLayout(image.width(), image.height()),
      image_(image),
      encoding_(encoding),
      texels_(static_cast<size_t>(first_tile[levels]) * tile_texels),
      top_tiles_(first_tile[1]),
      unfilled_(first_tile[1]) {
  ExpectSparseUse(texels_.data(), sizeof(Texel) * first_tile[1] * tile_texels);
  for (int level = 1; level < levels; ++level) Halve(level);
}

void MipChain::NeedTopTiles(std::span<const int32_t> tiles) const {
  if (unfilled_ == 0) return;
  TopTile* states = top_tiles_.data();
  for (const int32_t tile : tiles) {
    if (states[tile].filled) continue;
    std::call_once(states[tile].filling, [&] {
      FillTopTile(tile);
      states[tile].filled = true;
      --unfilled_;
    });
  }
}

Texel* MipChain::RowOf(int level, int tile_x, int tile_y, int row) const {
  const size_t tile = first_tile[level] + tile_y * tiles_across[level] + tile_x;
  return &texels_[tile * tile_texels + static_cast<size_t>(row) * kRowStride];
}

void MipChain::Decode(std::span<const Rgba8> pixels, Texel* out) const {
  if (encoding_ == Encoding::kLinear) {
    std::ranges::transform(pixels, out, [](const Rgba8& p) {
      return Texel{Widen(p.r), Widen(p.g), Widen(p.b), Widen(p.a)};
    });
    return;
  }
  std::ranges::transform(pixels, out, [&table = SrgbTable()](const Rgba8& p) {
    return Texel{table[p.r], table[p.g], table[p.b], Widen(p.a)};
  });
}

void MipChain::FillTopTile(int tile) const {
  const int tile_x = tile % tiles_across[0];
  const int tile_y = tile / tiles_across[0];
  const int x = tile_x * kTileSide;
  const int y = tile_y * kTileSide;
  const int columns = std::min(kTileSide, width[0] - x);
  for (int row = 0; row <= std::min(kTileSide, height[0] - y); ++row) {
    const std::span pixels(image_.Row((y + row) % height[0]), width[0]);
    Texel* out = RowOf(0, tile_x, tile_y, row);
    Decode(pixels.subspan(x, columns), out);
    Decode(pixels.subspan((x + columns) % width[0], 1), out + columns);
  }
}

// These two take a whole row, and its first texel again.
void MipChain::ReadRow(int level, int y, Texel* out) const {
  if (level == 0) Decode({image_.Row(y), static_cast<size_t>(width[0])}, out);
  for (int x = 0; level > 0 && x < width[level]; x += kTileSide) {
    std::copy_n(RowOf(level, x / kTileSide, y / kTileSide, y % kTileSide),
                std::min(kTileSide, width[level] - x), out + x);
  }
  out[width[level]] = out[0];
}

void MipChain::WriteRow(int level, int y, const Texel* row) {
  const auto write = [&](int tile_y, int row_in_tile) {
    for (int x = 0; x < width[level]; x += kTileSide) {
      std::copy_n(row + x, std::min(kTileSide, width[level] - x) + 1,
                  RowOf(level, x / kTileSide, tile_y, row_in_tile));
    }
  };
  write(y / kTileSide, y % kTileSide);
  if (y % kTileSide != 0) return;
  const int above = (y == 0 ? height[level] : y) - 1;
  write(above / kTileSide, above % kTileSide + 1);
}

// A box filter, which keeps the mean colour at any size.
void MipChain::Halve(int level) {
  const int source_width = width[level - 1];
  const int source_height = height[level - 1];
  ParallelForRanges(height[level], kRowsPerTask, [&](size_t begin, size_t end) {
    const size_t stride = source_width + 2;
    std::vector<Texel> scratch(4 * stride);
    const std::array rows = {scratch.data(), &scratch[stride], &scratch[2 * stride]};
    Texel* halved = &scratch[3 * stride];
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const auto weights_y = BoxWeights(y, source_height);
      for (int j = 0; j < 3; ++j) {
        if (weights_y[j] != 0) ReadRow(level - 1, (2 * y + j) % source_height, rows[j]);
      }
      if (source_width % 2 == 0 && source_height % 2 == 0) {
        HalveEvenRows(rows[0], rows[1], width[level], halved);
      } else {
        HalveAnyRows(rows, weights_y, source_width, width[level], halved);
      }
      halved[width[level]] = halved[0];
      WriteRow(level, y, halved);
    }
  });
}

}  // namespace rastrum
