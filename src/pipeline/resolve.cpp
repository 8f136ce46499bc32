// Stage 13: resolve.
//
// In: a finished tile, in blocks. Out: its pixels in the caller's row-major grids, with samples
// averaged before encoding and alpha straight. Each pixel of the target is written once.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/pages.h"
#include "pipeline/encode.h"
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// bits_at(x, y) gives sixteen values of a row of the tile.
template <class T, class BitsAt>
RASTRUM_INLINE void WriteRows(const Box& pixels, const BitsAt& bits_at, Grid<T>& grid) {
  static_assert(sizeof(T) == sizeof(int32_t));
  if (grid.empty()) return;

  const int width = pixels.x1 - pixels.x0 + 1;
  const int height = pixels.y1 - pixels.y0 + 1;
  const ptrdiff_t stride = grid.width();
  // The tile to the right is usually this thread's next.
  const int to_next_tile = pixels.x1 + kTileSide < grid.width() ? kTileSide : 0;
  auto* row = reinterpret_cast<int32_t*>(&grid(pixels.x0, pixels.y0));
  for (int y = 0; y < height; ++y, row += stride) {
    int x = 0;
    for (; x + kLanes <= width; x += kLanes) {
      StoreInt(bits_at(x, y), row + x);
      ClaimLines(row + x + to_next_tile, sizeof(T) * kLanes);
    }
    if (x == width) continue;
    Lanes<int32_t> rest;
    Store(bits_at(x, y), rest);
    std::memcpy(row + x, rest.data(), sizeof(T) * (width - x));
  }
}

template <class T>
void FillTile(const Box& pixels, Grid<T>& grid, Int bits) {
  WriteRows(
      pixels, [&bits](int /*x*/, int /*y*/) { return bits; }, grid);
}

// Each block starts with its sixteen values.
template <class Block, class T>
void CopyOut(const Box& pixels, const std::array<Block, kTileBlocks>& blocks, Grid<T>& grid) {
  const auto bits_at = [&blocks](unsigned x, unsigned y) {
    const Block& first = blocks[y / kBlockSide * kBlocksAcross + x / kBlockSide];
    return LoadSpaced(reinterpret_cast<const int32_t*>(&first) + y % kBlockSide * kBlockSide,
                      sizeof(Block) / sizeof(int32_t));
  };
  WriteRows(pixels, bits_at, grid);
}

void CopyIn(const Box& pixels, const Image& image, ColorTile& color) {
  const int width = pixels.x1 - pixels.x0 + 1;
  for (int y = 0; y <= pixels.y1 - pixels.y0; ++y) {
    for (int x = 0; x < width; x += kBlockSide) {
      auto& block = color.encoded[y / kBlockSide * kBlocksAcross + x / kBlockSide];
      std::memcpy(&block[y % kBlockSide * kBlockSide], &image(pixels.x0 + x, pixels.y0 + y),
                  sizeof(Rgba8) * std::min(kBlockSide, width - x));
    }
  }
}

Vec4 AverageOfSamples(int block, const Tile& tile) {
  const auto& samples = tile.color.samples;
  if (tile.color.forms[block] == ColorTile::Form::kOneSample) {
    return LoadVec4(samples[0][block].data());
  }
  // In pairs, so that equal samples give exactly their value.
  const auto sum_of_four = [&](int first) {
    const auto sample = [&](int i) { return LoadVec4(samples[first + i][block].data()); };
    return (sample(0) + sample(1)) + (sample(2) + sample(3));
  };
  if (tile.frame->samples.color_count == 4) return sum_of_four(0) * 0.25F;
  return (sum_of_four(0) + sum_of_four(4)) * 0.125F;
}

struct Ids {
  int32_t instance;
  int32_t primitive;
};

HWY_NOINLINE Ids IdsOfOrder(int32_t order, std::span<const DrawPlan> draws) {
  const DrawPlan& draw = *(std::ranges::upper_bound(draws, order, {}, &DrawPlan::first_order) - 1);
  const int32_t within = order - draw.first_order;
  return {1 + draw.first_instance + within / draw.primitives_per_instance,
          within % draw.primitives_per_instance};
}

RASTRUM_INLINE Ids IdsOf(int32_t slot, const Tile& tile) {
  if (slot == kNoSlot) return {0, -1};
  if (slot < 0) return IdsOfOrder(RetiredSlot(slot), tile.frame->draws);
  const VertexHeader& header = *tile.primitives[slot].header;
  return {1 + tile.frame->draws[header.draw].first_instance + header.instance,
          tile.MeshIndexOf(slot)};
}

void ResolveIds(const VisibilityPlane& plane, const Tile& tile) {
  std::array<Lanes<int32_t>, kTileBlocks> instances;
  std::array<Lanes<int32_t>, kTileBlocks> primitives;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Lanes<int32_t>& slots = plane[block].slot;
    const Ids first = IdsOf(slots[0], tile);
    Store(first.instance, instances[block]);
    Store(first.primitive, primitives[block]);
    for (LaneBits others = ToBits(!(Int(slots) == slots[0])); others != 0;) {
      const int lane = TakeLane(others);
      const Ids ids = IdsOf(slots[lane], tile);
      instances[block][lane] = ids.instance;
      primitives[block][lane] = ids.primitive;
    }
  }
  Framebuffer& target = *tile.frame->target;
  CopyOut(tile.pixels, instances, target.instance);
  CopyOut(tile.pixels, primitives, target.primitive);
}

}  // namespace

void BeginColor(bool blends, Tile& tile) {
  const FramePlan& frame = *tile.frame;
  if (frame.target->color.empty()) return;
  ColorTile& color = tile.color;
  color.all_final = !blends && frame.samples.color_count == 1;
  color.is_last_pass = false;
  color.forms.fill(ColorTile::Form::kEncoded);
  color.encoded_count = kTileBlocks;
  const Int background = Encode(frame.clear.value_or(kTransparent), frame.encoding);
  for (Lanes<int32_t>& block : color.encoded) Store(background, block);
  if (!frame.clear) CopyIn(tile.pixels, frame.target->color, color);
}

void ResolveColor(Tile& tile) {
  const FramePlan& frame = *tile.frame;
  if (frame.target->color.empty()) return;
  ColorTile& color = tile.color;
  for (int block = 0; !color.all_final && block < kTileBlocks; ++block) {
    if (color.forms[block] == ColorTile::Form::kEncoded) continue;
    const Vec4 average = AverageOfSamples(block, tile);
    // Premultiplying loses the colour of a transparent pixel. One that stays so keeps its bytes.
    const Int before = color.encoded[block];
    const Mask stays_clear = (average.w == 0.F) & ((before >> 24) == 0);
    Store(Select(stays_clear, before, Encode(Unpremultiply(average), frame.encoding)),
          color.encoded[block]);
  }
  CopyOut(tile.pixels, color.encoded, frame.target->color);
}

void ResolveDepthAndIds(const Tile& tile) {
  Framebuffer& target = *tile.frame->target;
  const VisibilityPlane& plane = tile.visibility[tile.frame->samples.centre];
  CopyOut(tile.pixels, plane, target.depth);
  if (!target.instance.empty() || !target.primitive.empty()) ResolveIds(plane, tile);
}

void ResolveEmpty(const Tile& tile) {
  const FramePlan& frame = *tile.frame;
  if (frame.clear) FillTile(tile.pixels, frame.target->color, Encode(*frame.clear, frame.encoding));
  FillTile(tile.pixels, frame.target->depth, 0);
  FillTile(tile.pixels, frame.target->instance, 0);
  FillTile(tile.pixels, frame.target->primitive, -1);
}

RASTRUM_SIMD_END
