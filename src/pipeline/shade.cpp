// Stage 11: the fragment shader, called once for a batch of up to 128 fragments.
//
// Opaque and sorted draws come here after the tile's depth test is over (visible.cpp). The alpha
// test and blending in order cannot wait for that, and shade their stamps as they come.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

using Batch = std::array<Patch, kBatchGroups>;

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
          !layout.varyings_are_color || layout.varyings > 3, layout.transmits};
}

void MakePlanesOfStamps(const StampList& list, Tile& tile) {
  LaneBits used = 0;
  for (const Stamp stamp : list.used()) used |= 1U << stamp.lane;
  const size_t count = StoreChosen(LaneIndex() + tile.setup.first_slot, MaskFromBits(used),
                                   tile.visible_slots.data());
  MakePlanes(std::span(tile.visible_slots).first(count), tile);
}

RASTRUM_INLINE std::span<const Patch> PatchesOf(const StampList& list, int first, const Tile& tile,
                                                Batch& batch) {
  const int count = std::min(list.count - first, kBatchGroups);
  for (int i = 0; i < count; ++i) {
    const Stamp stamp = list.stamps[first + i];
    batch[i] = {tile.setup.first_slot + stamp.lane, stamp.pixels, stamp.block};
  }
  return std::span(batch).first(count);
}

// The samples of a layer that show the same primitive as sample 0 does.
SampleCoverage CoverageInLayer(std::span<const Patch> patches, const Tile& tile) {
  SampleCoverage coverage;
  const int samples = tile.frame->samples.color_count;
  for (size_t i = 0; samples > 1 && i < patches.size(); ++i) {
    const int block = patches[i].place;
    for (int sample = 0; block < kTileBlocks && sample < samples; ++sample) {
      const Mask same = Int(tile.shading[sample][block].slot) == tile.shading[0][block].slot;
      coverage[i][sample] = patches[i].live & ToBits(same);
    }
  }
  return coverage;
}

}  // namespace

void ShadePatches(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  while (!patches.empty()) {
    const auto batch = patches.first(std::min<size_t>(patches.size(), kBatchGroups));
    BatchColors colors = Shade(draw, batch, false, tile);
    if (draw.blends) {
      BlendOnto(Blend::kOver, batch, colors, CoverageInLayer(batch, tile), tile);
    } else {
      if (draw.state.alpha_cutoff) colors.has_alpha = false;
      Replace(batch, colors, tile);
    }
    patches = patches.subspan(batch.size());
  }
}

// Takes the pixels that fail out of their stamps.
void TestAlpha(const DrawPlan& draw, StampList& list, Tile& tile) {
  MakePlanesOfStamps(list, tile);
  const float cutoff = draw.state.alpha_cutoff.value_or(0);
  Batch batch;
  for (int first = 0; first < list.count; first += kBatchGroups) {
    const auto patches = PatchesOf(list, first, tile, batch);
    const BatchColors colors = Shade(draw, patches, true, tile);
    for (size_t i = 0; i < patches.size(); ++i) {
      list.stamps[first + i].pixels &= ToBits(colors[i].w >= cutoff);
    }
  }
}

void ShadeAndBlend(const DrawPlan& draw, const StampList& list, Tile& tile) {
  MakePlanesOfStamps(list, tile);
  Batch batch;
  for (int first = 0; first < list.count; first += kBatchGroups) {
    const auto patches = PatchesOf(list, first, tile, batch);
    SampleCoverage coverage;
    const int samples = tile.frame->samples.color_count;
    for (int sample = 0; samples > 1 && sample < samples; ++sample) {
      for (size_t i = 0; i < patches.size(); ++i) {
        coverage[i][sample] = tile.by_sample[sample].stamps[first + i].pixels;
      }
    }
    BlendOnto(draw.state.blend, patches, Shade(draw, patches, false, tile), coverage, tile);
  }
}

RASTRUM_SIMD_END
