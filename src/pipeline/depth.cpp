// Stage 9: the depth test, sixteen pixels at a time.
//
// In: stamps. Out: the visibility buffer, which holds each sample's depth and primitive; nothing is
// shaded yet. Where depths are equal the earlier primitive stays, whichever is tested first.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

HWY_NOINLINE void BreakTies(LaneBits ties, int32_t slot, Visibility& block, const Tile& tile) {
  const int32_t order = tile.OrderOf(slot);
  while (ties != 0) {
    int32_t& shown = block.slot[TakeLane(ties)];
    if (order < tile.OrderOf(shown)) shown = slot;
  }
}

}  // namespace

void ClearVisibility(Tile& tile) {
  for (int sample = 0; sample < tile.frame->samples.count; ++sample) {
    for (Visibility& block : tile.visibility[sample]) {
      Store(0.F, block.depth);
      Store(kNoSlot, block.slot);
    }
  }
  tile.farthest = 0;
}

bool IsHidden(const Footprint& footprint, const Tile& tile) {
  if (footprint.nearest < tile.farthest) return true;
  const Box box = footprint.pixels.Within(tile.pixels);
  const int x0 = (box.x0 - tile.pixels.x0) >> kBlockBits;
  const int x1 = (box.x1 - tile.pixels.x0) >> kBlockBits;
  const int y1 = (box.y1 - tile.pixels.y0) >> kBlockBits;
  for (int y = (box.y0 - tile.pixels.y0) >> kBlockBits; y <= y1; ++y) {
    Float farthest = 1.F;
    for (int sample = 0; sample < tile.frame->samples.count; ++sample) {
      for (int x = x0; x <= x1; ++x) {
        farthest = Min(farthest, tile.visibility[sample][y * kBlocksAcross + x].depth);
      }
    }
    if (Any(farthest <= footprint.nearest)) return false;
  }
  return true;
}

// The test for draws that allow any order.
void KeepClosest(const StampList& list, int sample, Tile& tile) {
  const int first_slot = tile.setup.first_slot;
  VisibilityPlane& plane = tile.visibility[sample];
  for (const Stamp stamp : list.used()) {
    const int32_t slot = first_slot + stamp.lane;
    Visibility& block = plane[stamp.block];
    const Float depth =
        Select(MaskFromBits(stamp.pixels), DepthOf(stamp, sample, tile.setup), -1.F);
    const Float old_depth = block.depth;
    Store(Max(depth, old_depth), block.depth);
    Store(Select(depth > old_depth, slot, Int(block.slot)), block.slot);
    if (Any(depth == old_depth)) [[unlikely]] {
      BreakTies(ToBits(depth == old_depth), slot, block, tile);
    }
  }
}

// Any test, in the order of the list. Takes the pixels that fail out of their stamps.
void TestDepth(const DrawPlan& draw, DepthPass pass, StampList& list, int sample, Tile& tile) {
  const bool writes = pass == DepthPass::kTestAndWrite;
  const bool writes_depth = writes && draw.state.depth_write;
  VisibilityPlane& plane = tile.visibility[sample];

  // Before its own writes, a draw can only be sure to fail if they make the test harder.
  DepthTest test = draw.state.depth_test;
  if (!writes && draw.state.depth_write) {
    test = draw.any_order ? DepthTest::kCloserOrEqual : DepthTest::kAlways;
  }
  if (writes_depth || test != DepthTest::kAlways) {
    const auto passes_if = [test](DepthTest outcome) {
      return (static_cast<int>(test) & static_cast<int>(outcome)) != 0 ? kAllLanes : 0;
    };
    const Mask if_closer = MaskFromBits(passes_if(DepthTest::kCloser));
    const Mask if_equal = MaskFromBits(passes_if(DepthTest::kEqual));
    const Mask if_farther = MaskFromBits(passes_if(DepthTest::kFarther));
    for (Stamp& stamp : list.used()) {
      Visibility& block = plane[stamp.block];
      const Float depth = Max(DepthOf(stamp, sample, tile.setup), 0.F);
      const Float old_depth = block.depth;
      const Mask passes = MaskFromBits(stamp.pixels) &
                          (((depth > old_depth) & if_closer) | ((depth == old_depth) & if_equal) |
                           ((depth < old_depth) & if_farther));
      if (writes_depth) Store(Select(passes, depth, old_depth), block.depth);
      stamp.pixels = static_cast<uint16_t>(ToBits(passes));
    }
    if (writes_depth) tile.farthest = 0;
  }

  if (!writes || draw.blends || tile.is_direct) return;
  const int first_slot = tile.setup.first_slot;
  for (const Stamp stamp : list.used()) {
    Lanes<int32_t>& slots = plane[stamp.block].slot;
    Store(Select(MaskFromBits(stamp.pixels), first_slot + stamp.lane, Int(slots)), slots);
  }
}

RASTRUM_SIMD_END
