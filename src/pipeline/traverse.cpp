// Stage 7: traversal.
//
// In: sixteen primitives, set up. Out: a stamp for each block of 4 x 4 pixels that each may cover,
// with the scissor applied. The stamps form flat lists, so that the loops which test pixels do not
// stop and start at every primitive. Unless the draw allows any order, running the partial list
// and then the whole list draws each pixel in the primitives' order.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// Blocks are examined sixteen at a time, in squares of this side.
constexpr int kSquareSide = 4;
// Where order counts, whole blocks end the lists. That pays only for a primitive that has many.
constexpr int kLeastOrderedWholeSpan = 14;

// Stamps, or squares as the stamps of their first blocks.
RASTRUM_INLINE void AddStamps(Int block_x, Int block_y, Int lane, Mask chosen, int32_t* list,
                              int& count) {
  const Int stamps = (block_x | block_y << (kTileBits - kBlockBits)) | (lane << 8 | ~0xFFFF);
  count += StoreChosen(stamps, chosen, list + count);
}

// For primitives within 2 x 2 blocks, all at once. Looking at their edges would not pay.
RASTRUM_INLINE void StampBoxes(LaneBits primitives, Tile& tile, int& count) {
  const Setup& setup = tile.setup;
  const Mask chosen = MaskFromBits(primitives);
  const Mask wide = chosen & (Int(setup.block_x0) < setup.block_x1);
  const Mask tall = chosen & (Int(setup.block_y0) < setup.block_y1);
  AddStamps(setup.block_x0, setup.block_y0, LaneIndex(), chosen, tile.partial.bits(0), count);
  AddStamps(setup.block_x1, setup.block_y0, LaneIndex(), wide, tile.partial.bits(0), count);
  AddStamps(setup.block_x0, setup.block_y1, LaneIndex(), tall, tile.partial.bits(0), count);
  AddStamps(setup.block_x1, setup.block_y1, LaneIndex(), wide & tall, tile.partial.bits(0), count);
}

// A block is missed if it is outside any edge even at its best sample, and whole if it is inside
// every edge even at its worst.
template <int kEdges, bool kFindsWhole>
RASTRUM_INLINE void StampSquares(std::span<const int32_t> squares, Tile& tile, int& partial,
                                 int& whole) {
  const Setup& setup = tile.setup;
  for (const int32_t& square : squares) {
    const unsigned lane = std::bit_cast<Stamp>(square).lane;
    const Int first = square;
    const Int x = ((first & (kBlocksAcross - 1)) + kColumnX<int32_t>[0]);
    const Int y = ((first >> (kTileBits - kBlockBits) & (kBlocksAcross - 1)) + kRowY<int32_t>[0]);
    Int missed = (setup.block_x1[lane] - x) | (setup.block_y1[lane] - y);
    Int crossed = 0;
#pragma GCC unroll 4
    for (int i = 0; i < kEdges; ++i) {
      const Setup::Edge& edge = setup.edges[i];
      const Int step = (x << kBlockBits) * edge.per_x[lane] + (y << kBlockBits) * edge.per_y[lane];
      missed = missed | (step + edge.highest[lane]);
      crossed = crossed | (step + edge.lowest[lane]);
    }
    const Int stamps = first + (Int(kColumnX<int32_t>[0]) + Int(kRowY<int32_t>[0]) * kBlocksAcross);
    Mask is_partial = missed >= 0;
    if constexpr (kFindsWhole) {
      whole += StoreChosen(stamps, (missed | crossed) >= 0, tile.whole.bits(whole));
      is_partial &= crossed < 0;
    }
    partial += StoreChosen(stamps, is_partial, tile.partial.bits(partial));
  }
}

// The same test one level up: which of the tile's sixteen squares each primitive may touch.
template <int kEdges>
RASTRUM_INLINE void AddSquaresTouched(LaneBits primitives, const Setup& setup, int32_t* squares,
                                      int& count) {
  static_assert(kSquareSide * kSquareSide == kBlocksAcross);
  const Int block_x = Int(kColumnX<int32_t>[0]) * kSquareSide;
  const Int block_y = Int(kRowY<int32_t>[0]) * kSquareSide;
  while (primitives != 0) {
    const int lane = TakeLane(primitives);
    Int missed =
        (setup.block_x1[lane] - block_x) | (block_x + (kSquareSide - 1 - setup.block_x0[lane])) |
        (setup.block_y1[lane] - block_y) | (block_y + (kSquareSide - 1 - setup.block_y0[lane]));
#pragma GCC unroll 4
    for (int i = 0; i < kEdges; ++i) {
      const int32_t per_x = setup.edges[i].per_x[lane];
      const int32_t per_y = setup.edges[i].per_y[lane];
      const int32_t to_best_block = (std::max(per_x, 0) + std::max(per_y, 0)) * (kSquareSide - 1);
      missed = missed | (((block_x * per_x + block_y * per_y + to_best_block) << kBlockBits) +
                         setup.edges[i].highest[lane]);
    }
    AddStamps(block_x, block_y, lane, missed >= 0, squares, count);
  }
}

template <int kEdges>
LaneBits TraverseEdges(const DrawPlan& draw, LaneBits primitives, Tile& tile) {
  const Setup& setup = tile.setup;
  const Int span = Max(setup.block_x1 - Int(setup.block_x0), setup.block_y1 - Int(setup.block_y0));
  const LaneBits large = ToBits(span >= kSquareSide);
  int partial = 0;
  int whole = 0;
  if (draw.any_order) {
    const LaneBits tiny = ToBits(span < 2);
    StampBoxes(primitives & tiny, tile, partial);
    primitives &= ~tiny;
  }
  std::array<int32_t, kLanes*(kLanes + 1)> squares;
  const LaneBits seek_whole = draw.any_order ? large : ToBits(span >= kLeastOrderedWholeSpan);
  while (primitives != 0 && whole == 0) {
    // Where order counts, take no more than up to the first that may have whole blocks.
    const LaneBits seeking = primitives & seek_whole;
    const LaneBits taken = draw.any_order ? primitives : primitives & (seeking ^ (seeking - 1));
    primitives &= ~taken;

    int count = 0;
    if (const LaneBits plain = taken & ~seek_whole; (plain & large) == 0) {
      AddStamps(setup.block_x0, setup.block_y0, LaneIndex(), MaskFromBits(plain), squares.data(),
                count);
    } else {
      AddSquaresTouched<kEdges>(plain, setup, squares.data(), count);
    }
    const size_t plain_count = count;
    AddSquaresTouched<kEdges>(taken & seek_whole, setup, squares.data(), count);
    const auto listed = std::span(squares).first(count);
    StampSquares<kEdges, false>(listed.first(plain_count), tile, partial, whole);
    StampSquares<kEdges, true>(listed.subspan(plain_count), tile, partial, whole);
  }
  tile.partial.count = partial;
  tile.whole.count = whole;
  return primitives;
}

void ApplyScissor(const Box& scissor, const Box& tile_pixels, StampList& list) {
  for (Stamp& stamp : list.used()) {
    const Int x = BlockX<int32_t>(stamp.block) + Int(tile_pixels.x0);
    const Int y = BlockY<int32_t>(stamp.block) + Int(tile_pixels.y0);
    stamp.pixels = static_cast<uint16_t>(
        ToBits((x >= scissor.x0) & (x <= scissor.x1) & (y >= scissor.y0) & (y <= scissor.y1)));
  }
}

}  // namespace

LaneBits Traverse(const DrawPlan& draw, LaneBits primitives, Tile& tile) {
  primitives = draw.mesh->corners == 3 ? TraverseEdges<3>(draw, primitives, tile)
                                       : TraverseEdges<4>(draw, primitives, tile);
  // Blocks can reach past the image's edge, where no shader may be run.
  const bool has_cut_blocks = ((tile.pixels.x1 + 1) | (tile.pixels.y1 + 1)) % kBlockSide != 0;
  if (has_cut_blocks || tile.pixels.Within(draw.scissor).area() < tile.pixels.area()) {
    ApplyScissor(draw.scissor, tile.pixels, tile.partial);
    ApplyScissor(draw.scissor, tile.pixels, tile.whole);
  }
  return primitives;
}

RASTRUM_SIMD_END
