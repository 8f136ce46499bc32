// Stage 11: the fragment shader, called once for a batch of up to 256 fragments.
//
// Opaque and sorted draws come here after the tile's depth test is over (visible.cpp). The alpha
// test and blending in order cannot wait for that, and shade their stamps as they come.
#include <functional>
#include <numeric>

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

BatchColors Shade(const DrawPlan& draw, std::span<const Patch> patches, bool alpha_only,
                  Tile& tile) {
  Interpolate(draw, patches, tile);
  const ShaderLayout& layout = draw.shader.layout;
  if (!layout.varyings_are_color) {
    draw.shader.kernels.fragment(
        draw.shader.uniforms.get(),
        {&draw.uniforms, alpha_only, static_cast<int>(patches.size()), tile.fragments.data()});
  }
  return {tile.fragments.data(), layout.varyings_are_color,
          alpha_only ? draw.has_alpha : draw.keeps_alpha, layout.transmits};
}

std::span<const Patch> FirstBatch(std::span<const Patch> patches) {
  return patches.first(std::min<size_t>(patches.size(), kBatchGroups));
}

// How many patches, from the first, show its primitive.
size_t RunLength(std::span<const Patch> patches) {
  constexpr size_t kStep = kLanes / 2;
  constexpr LaneBits kSlotLanes = 0x5555;
  const int32_t slot = patches[0].slot;
  size_t count = 0;
  for (; count + kStep <= patches.size(); count += kStep) {
    const LaneBits others = ~ToBits(LoadInt(&patches[count].slot) == slot) & kSlotLanes;
    if (others != 0) return count + std::countr_zero(others) / 2;
  }
  while (count < patches.size() && patches[count].slot == slot) ++count;
  return count;
}

// With several samples, blending takes each patch's coverage from tile.coverage.
void ShadeAndMerge(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  const SampleCoverage* coverage = tile.coverage.data();
  while (!patches.empty()) {
    const bool from_planes = draw.shader.layout.varyings_are_color && patches[0].slot != kNoSlot;
    size_t count = from_planes ? RunLength(patches) : 0;
    if (count > 2) {
      MergeFromPlanes(draw, patches.first(count), coverage, tile);
    } else {
      const auto batch = FirstBatch(patches);
      Merge(draw, batch, Shade(draw, batch, false, tile), coverage, tile);
      count = batch.size();
    }
    patches = patches.subspan(count);
    coverage += count;
  }
}

// 1 << index, for an index below 31.
RASTRUM_INLINE Int BitAt(Int index) { return RoundToInt(FloatFromBits((index + 127) << 23)); }

// Also makes the planes of their primitives.
std::span<const Patch> PatchesOf(const StampList& list, Tile& tile) {
  const int first_slot = tile.setup.first_slot;
  Int lane_bits = 0;
  for (int first = 0; first < list.count; first += kLanes) {
    const Int stamps = LoadInt(list.bits(first));
    const Int lane = LaneOf(stamps);
    StorePairs(lane + first_slot, stamps & ~0xFF00, &tile.patches[first]);
    lane_bits = lane_bits | Select(LaneIndex() < list.count - first, BitAt(lane), 0);
  }
  Lanes<int32_t> stored;
  Store(lane_bits, stored);
  const LaneBits used = std::reduce(stored.begin(), stored.end(), 0, std::bit_or());
  const size_t count =
      StoreChosen(LaneIndex() + first_slot, MaskFromBits(used), tile.visible_slots.data());
  MakePlanes(std::span(tile.visible_slots).first(count), tile);
  return std::span(tile.patches).first(list.count);
}

}  // namespace

void ShadePatches(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  // In a layer, a block's fragment covers the samples that show the same primitive as sample 0.
  const int samples = tile.frame->samples.color_count;
  for (size_t i = 0; draw.blends && samples > 1 && i < patches.size(); ++i) {
    const int block = patches[i].place;
    for (int sample = 0; block < kTileBlocks && sample < samples; ++sample) {
      const Mask same = Int(tile.shading[sample][block].slot) == tile.shading[0][block].slot;
      tile.coverage[i][sample] = patches[i].live & ToBits(same);
    }
  }
  ShadeAndMerge(draw, patches, tile);
}

// Takes the pixels that fail out of their stamps.
void TestAlpha(const DrawPlan& draw, StampList& list, Tile& tile) {
  const StageScope scope(tile.frame->meter, Stage::kShade);
  const float cutoff = draw.state.alpha_cutoff.value_or(0);
  Stamp* stamp = list.stamps.data();
  for (auto patches = PatchesOf(list, tile); !patches.empty();) {
    const auto batch = FirstBatch(patches);
    const BatchColors colors = Shade(draw, batch, true, tile);
    for (size_t i = 0; i < batch.size(); ++i)
      stamp++->pixels &= ToBits(colors.At(i, batch[i]).w >= cutoff);
    patches = patches.subspan(batch.size());
  }
}

void ShadeAndBlend(const DrawPlan& draw, const StampList& list, Tile& tile) {
  const StageScope scope(tile.frame->meter, Stage::kShade);
  const int samples = tile.frame->samples.color_count;
  for (int sample = 0; samples > 1 && sample < samples; ++sample) {
    for (int i = 0; i < list.count; ++i)
      tile.coverage[i][sample] = tile.by_sample[sample].stamps[i].pixels;
  }
  ShadeAndMerge(draw, PatchesOf(list, tile), tile);
}

RASTRUM_SIMD_END
