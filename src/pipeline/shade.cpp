// Stage 11: the fragment shader, called once for a batch of up to 256 fragments.
//
// Opaque and sorted draws come here after the tile's depth test is over (visible.cpp). The alpha
// test and blending in order cannot wait for that, and shade their stamps as they come.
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

// With several samples, blending takes each patch's coverage from tile.coverage.
void ShadeAndMerge(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  const SampleCoverage* coverage = tile.coverage.data();
  while (!patches.empty()) {
    size_t count = 0;
    if (draw.shader.layout.varyings_are_color && patches[0].slot != kNoSlot) {
      while (count < patches.size() && patches[count].slot == patches[0].slot) ++count;
    }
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

// Also makes the planes of their primitives.
std::span<const Patch> PatchesOf(const StampList& list, Tile& tile) {
  const int first_slot = tile.setup.first_slot;
  LaneBits used = 0;
  Patch* patch = tile.patches.data();
  for (const Stamp stamp : list.used()) {
    *patch++ = {first_slot + stamp.lane, stamp.pixels, stamp.block};
    used |= 1U << stamp.lane;
  }
  const size_t count =
      StoreChosen(LaneIndex() + first_slot, MaskFromBits(used), tile.visible_slots.data());
  MakePlanes(std::span(tile.visible_slots).first(count), tile);
  return {tile.patches.data(), patch};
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
