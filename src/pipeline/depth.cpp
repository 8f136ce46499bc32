// Stage 8: the coverage test and the depth test, sixteen pixels at a time.
//
// In: stamps. Out: the visibility buffer, which holds each sample's depth and primitive; nothing is
// shaded yet. Where depths are equal the earlier primitive stays, whichever is tested first.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// The edge functions and the depth of one primitive over one block.
template <int kEdges>
class StampTest {
 public:
  RASTRUM_INLINE StampTest(const Setup& setup, Stamp stamp)
      : setup_(setup), lane_(stamp.lane), allowed_(MaskFromBits(stamp.pixels)) {
    const Int x = BlockX<int32_t>(stamp.block);
    const Int y = BlockY<int32_t>(stamp.block);
#pragma GCC unroll 4
    for (int i = 0; i < kEdges; ++i) {
      steps_[i] = x * setup.edges[i].per_x[lane_] + y * setup.edges[i].per_y[lane_];
    }
    depth_step_ = Float(BlockX<float>(stamp.block)) * setup.depth_per_x[lane_] +
                  Float(BlockY<float>(stamp.block)) * setup.depth_per_y[lane_];
  }

  RASTRUM_INLINE Mask Covered(int sample) const {
    if constexpr (kEdges == 0) return allowed_;
    Int signs = 0;
#pragma GCC unroll 4
    for (int i = 0; i < kEdges; ++i)
      signs = signs | (steps_[i] + setup_.edges[i].origin[sample][lane_]);
    return allowed_ & (signs > -1);
  }

  // Never closer than the closest corner, which is what hidden primitives are skipped by.
  RASTRUM_INLINE Float Depth(int sample) const {
    return Min(depth_step_ + setup_.depth_origin[sample][lane_], setup_.nearest[lane_]);
  }

 private:
  const Setup& setup_;
  unsigned lane_;
  Mask allowed_;
  std::array<Int, 4> steps_;
  Float depth_step_;
};

HWY_NOINLINE LaneBits TiesWon(LaneBits ties, int32_t slot, const Visibility& block,
                              const Tile& tile) {
  LaneBits won = 0;
  while (ties != 0) {
    const int pixel = TakeLane(ties);
    if (tile.OrderOf(slot) < tile.OrderOf(block.slot[pixel])) won |= 1U << pixel;
  }
  return won;
}

template <int kEdges, bool kMultisampled>
struct KeepClosestLoop {
  static void Run(const StampList& list, Tile& tile) {
    const int samples = kMultisampled ? tile.frame->samples.count : 1;
    const int first_slot = tile.setup.first_slot;
    for (const Stamp stamp : std::span(list.stamps).first(list.count)) {
      const StampTest<kEdges> test(tile.setup, stamp);
      const int32_t slot = first_slot + stamp.lane;
      for (int sample = 0; sample < samples; ++sample) {
        Visibility& block = tile.visibility[sample][stamp.block];
        const Mask covered = test.Covered(sample);
        const Float depth = test.Depth(sample);
        const Float old_depth = block.depth;
        Mask wins = covered & (depth > old_depth);
        const Mask ties = covered & (depth == old_depth);
        if (Any(ties)) [[unlikely]] {
          wins |= MaskFromBits(TiesWon(ToBits(ties), slot, block, tile));
        }
        Store(Select(wins, test.Depth(sample), Float(block.depth)), block.depth);
        Store(Select(wins, slot, Int(block.slot)), block.slot);
      }
    }
  }
};

template <int kEdges, bool kMultisampled>
struct TestDepthLoop {
  static void Run(const DrawPlan& draw, DepthPass pass, StampList& list, Tile& tile) {
    const int samples = kMultisampled ? tile.frame->samples.count : 1;
    const bool writes = pass == DepthPass::kTestAndWrite;
    const bool writes_depth = writes && draw.state.depth_write;
    const bool writes_slot = writes && !draw.blends;

    // Before its own writes, a draw can only be sure to fail if they make the test harder.
    DepthTest test_mode = draw.state.depth_test;
    if (!writes && draw.state.depth_write) {
      test_mode = draw.any_order ? DepthTest::kCloserOrEqual : DepthTest::kAlways;
    }
    const auto passes_if = [test_mode](DepthTest outcome) {
      return (static_cast<int>(test_mode) & static_cast<int>(outcome)) != 0 ? kAllLanes : 0;
    };
    const Mask if_closer = MaskFromBits(passes_if(DepthTest::kCloser));
    const Mask if_equal = MaskFromBits(passes_if(DepthTest::kEqual));
    const Mask if_farther = MaskFromBits(passes_if(DepthTest::kFarther));
    const bool uses_depth = writes_depth || test_mode != DepthTest::kAlways;

    int kept = 0;
    for (Stamp stamp : std::span(list.stamps).first(list.count)) {
      const StampTest<kEdges> test(tile.setup, stamp);
      LaneBits any_sample = 0;
      for (int sample = 0; sample < samples; ++sample) {
        Visibility& block = tile.visibility[sample][stamp.block];
        Mask passes = test.Covered(sample);
        if (uses_depth) {
          const Float depth = Max(test.Depth(sample), 0.F);
          const Float old_depth = block.depth;
          passes &= ((depth > old_depth) & if_closer) | ((depth == old_depth) & if_equal) |
                    ((depth < old_depth) & if_farther);
          if (writes_depth) Store(Select(passes, depth, old_depth), block.depth);
        }
        if (writes_slot) {
          Store(Select(passes, tile.setup.first_slot + stamp.lane, Int(block.slot)), block.slot);
        }
        const LaneBits passed = ToBits(passes);
        if (kMultisampled && sample < kMaxColorSamples) {
          tile.passed[kept][sample] = static_cast<uint16_t>(passed);
        }
        any_sample |= passed;
      }
      stamp.pixels = static_cast<uint16_t>(any_sample);
      list.stamps[kept] = stamp;
      kept += any_sample != 0 ? 1 : 0;
    }
    list.count = kept;
    if (writes_depth) tile.farthest = 0;
  }
};

// Runs the version of a loop that is compiled for this kind of stamp.
template <template <int, bool> class Loop, class... Arguments>
RASTRUM_INLINE void RunLoop(int edges, bool multisampled, Arguments&... arguments) {
  if (edges == 0) return (multisampled ? Loop<0, true>::Run : Loop<0, false>::Run)(arguments...);
  if (edges == 3) return (multisampled ? Loop<3, true>::Run : Loop<3, false>::Run)(arguments...);
  (multisampled ? Loop<4, true>::Run : Loop<4, false>::Run)(arguments...);
}

int EdgesToTest(const DrawPlan& draw, const StampList& list) {
  if (list.whole) return 0;
  return draw.mesh->corners == 3 ? 3 : 4;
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

void KeepClosest(const DrawPlan& draw, const StampList& list, Tile& tile) {
  RunLoop<KeepClosestLoop>(EdgesToTest(draw, list), tile.frame->samples.count > 1, list, tile);
}

// Leaves in the list the stamps that passed somewhere.
void TestDepth(const DrawPlan& draw, DepthPass pass, StampList& list, Tile& tile) {
  RunLoop<TestDepthLoop>(EdgesToTest(draw, list), tile.frame->samples.count > 1, draw, pass, list,
                         tile);
}

RASTRUM_SIMD_END
