// Stage 12: writing and blending colours (Porter and Duff, 1984).
//
// In: shaded fragments. Out: the tile's colours, as premultiplied floats, so that nothing is
// rounded to bytes until the end. A block keeps one colour a pixel until an edge crosses it.
#include "pipeline/encode.h"
#include "pipeline/planes.h"
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

using Form = ColorTile::Form;

RASTRUM_INLINE Lanes<float>* ColorsOf(int sample, int block, Tile& tile) {
  return tile.color.samples[sample][block].data();
}

HWY_NOINLINE void DecodeBlock(int block, Tile& tile) {
  const FramePlan& frame = *tile.frame;
  const Vec4 color = frame.clear ? Saturate(Vec4(*frame.clear))
                                 : Decode(tile.color.encoded[block], frame.encoding);
  Store(Premultiply(color), ColorsOf(0, block, tile));
  tile.color.forms[block] = Form::kOneSample;
  --tile.color.encoded_count;
}

RASTRUM_INLINE void OpenBlock(int block, Tile& tile) {
  if (tile.color.forms[block] == Form::kEncoded) DecodeBlock(block, tile);
}

HWY_NOINLINE void ReplaceLoose(Patch patch, const Vec4& color, Tile& tile) {
  std::array<Lanes<float>, 4> channels;
  Store(color, channels.data());
  const int32_t* places = &tile.loose_places[(patch.place - kTileBlocks) * size_t{kLanes}];
  for (LaneBits live = patch.live; live != 0;) {
    const int lane = TakeLane(live);
    const auto place = static_cast<unsigned>(places[lane]);
    auto& target = tile.color.samples[place / kLanes / kTileBlocks][place / kLanes % kTileBlocks];
    for (int channel = 0; channel < 4; ++channel) {
      target[channel][place % kLanes] = channels[channel][lane];
    }
  }
}

// Glass adds its own light and filters what is behind it. Where that is the open background, it
// becomes a tinted film that looks exactly right on white.
HWY_NOINLINE void BlendGlass(const FragmentLanes& glass, LaneBits pixels, Lanes<float>* target) {
  const Vec4 pixel = LoadVec4(target);
  const Vec3 passed = Saturate(LoadVec3(glass.transmittance.data()));
  const Float least = Min(Min(passed.x, passed.y), passed.z);
  const Float open = 1.F - pixel.w;
  const Vec3 color = Saturate(Saturate(LoadVec3(glass.color.data())) + pixel.xyz() * passed +
                              (passed - least) * open);
  const Float alpha = Max(Max(1.F - least * open, color.x), Max(color.y, color.z));
  Store(Select(MaskFromBits(pixels), Vec4(color, alpha), pixel), target);
}

// `color` is from 0 to 1.
RASTRUM_INLINE void BlendSample(Blend mode, const Vec4& color, const FragmentLanes* glass,
                                LaneBits pixels, Lanes<float>* target) {
  if (glass != nullptr) return BlendGlass(*glass, pixels, target);
  // Where the source is zero, every mode leaves the pixel as it is.
  const Vec4 source = Premultiply({color.xyz(), Select(MaskFromBits(pixels), color.w, 0.F)});
  const Vec4 pixel = LoadVec4(target);
  const Float rest = 1.F - source.w;
  if (mode == Blend::kOver) {
    Store(source + pixel * rest, target);
  } else if (mode == Blend::kAdd) {
    Store(Saturate(source + pixel), target);
  } else {
    Store(pixel.xyz() * (source.xyz() + rest), target);
  }
}

// For each sample, collects the colours under the fragments that cover it, and puts them back.
HWY_NOINLINE void BlendLoose(Patch patch, const Vec4& color, const FragmentLanes* glass,
                             Tile& tile) {
  const int32_t* places = &tile.loose_places[(patch.place - kTileBlocks) * size_t{kLanes}];
  const int32_t* slots = tile.SlotsOf(patch);
  for (int sample = 1; sample < tile.frame->samples.color_count; ++sample) {
    std::array<Lanes<float>, 4> under{};
    LaneBits covering = 0;
    for (LaneBits live = patch.live; live != 0;) {
      const int lane = TakeLane(live);
      const int block = places[lane] / kLanes % kTileBlocks;
      const int pixel = places[lane] % kLanes;
      covering |= (tile.shading[sample][block].slot[pixel] == slots[lane] ? 1U : 0U) << lane;
      for (int c = 0; c < 4; ++c) under[c][lane] = ColorsOf(sample, block, tile)[c][pixel];
    }
    BlendSample(Blend::kOver, color, glass, covering, under.data());
    while (covering != 0) {
      const int lane = TakeLane(covering);
      Lanes<float>* target = ColorsOf(sample, places[lane] / kLanes % kTileBlocks, tile);
      for (int c = 0; c < 4; ++c) target[c][places[lane] % kLanes] = under[c][lane];
    }
  }
}

template <class Colors>
RASTRUM_INLINE void BlendMultisampled(Blend mode, std::span<const Patch> patches,
                                      const Colors& colors, const SampleCoverage* coverage,
                                      Tile& tile) {
  const int samples = tile.frame->samples.color_count;
  for (size_t i = 0; i < patches.size(); ++i) {
    const Patch patch = patches[i];
    const Vec4 color = Saturate(colors.At(i, patch));
    if (patch.place >= kTileBlocks) {
      BlendLoose(patch, Vec4(color), colors.Glass(i), tile);
      continue;
    }
    OpenBlock(patch.place, tile);
    bool samples_differ = tile.color.forms[patch.place] == Form::kAllSamples;
    for (int sample = 0; sample < samples; ++sample)
      samples_differ |= coverage[i][sample] != patch.live;
    if (samples_differ) SplitSamples(patch.place, tile);
    for (int sample = 0; sample < (samples_differ ? samples : 1); ++sample) {
      BlendSample(mode, color, colors.Glass(i), coverage[i][sample],
                  ColorsOf(sample, patch.place, tile));
    }
  }
}

// Whether nothing will be blended or averaged with a patch, so that it can be encoded at once.
RASTRUM_INLINE bool IsFinal(Patch patch, const ColorTile& color) {
  return color.all_final || (color.is_last_pass && patch.place < kTileBlocks &&
                             color.forms[patch.place] == Form::kEncoded);
}

// Returns how many it wrote.
template <Encoding kEncoding, bool kAllFinal = false, class Colors>
RASTRUM_INLINE size_t ReplaceFinal(std::span<const Patch> patches, const Colors& colors,
                                   Tile& tile) {
  size_t written = 0;
  for (size_t i = 0; i < patches.size(); ++i) {
    const Patch patch = patches[i];
    if (!kAllFinal && !IsFinal(patch, tile.color)) continue;
    Lanes<int32_t>& target = tile.color.encoded[patch.place];
    Store(Select(MaskFromBits(patch.live), Encode(colors.At(i, patch), kEncoding), Int(target)),
          target);
    ++written;
  }
  return written;
}

template <class Colors>
RASTRUM_INLINE void Replace(std::span<const Patch> patches, const Colors& colors, Tile& tile) {
  const size_t written = tile.frame->encoding == Encoding::kSrgb
                             ? ReplaceFinal<Encoding::kSrgb>(patches, colors, tile)
                             : ReplaceFinal<Encoding::kLinear>(patches, colors, tile);
  for (size_t i = 0; written < patches.size() && i < patches.size(); ++i) {
    const Patch patch = patches[i];
    if (IsFinal(patch, tile.color)) continue;
    const Vec4 color = Premultiply(Saturate(colors.At(i, patch)));
    if (patch.place < kTileBlocks) {
      OpenBlock(patch.place, tile);
      Lanes<float>* target = ColorsOf(0, patch.place, tile);
      Store(Select(MaskFromBits(patch.live), color, LoadVec4(target)), target);
    } else {
      ReplaceLoose(patch, Vec4(color), tile);
    }
  }
}

template <class Colors>
RASTRUM_INLINE void MergeColors(const DrawPlan& draw, std::span<const Patch> patches,
                                const Colors& colors, const SampleCoverage* coverage, Tile& tile) {
  if (!draw.blends) return Replace(patches, colors, tile);
  const Blend mode = draw.state.blend == Blend::kSorted ? Blend::kOver : draw.state.blend;
  if (tile.frame->samples.color_count > 1)
    return BlendMultisampled(mode, patches, colors, coverage, tile);
  for (size_t i = 0; i < patches.size() && tile.color.encoded_count > 0; ++i) {
    OpenBlock(patches[i].place, tile);
  }
  for (size_t i = 0; i < patches.size(); ++i) {
    const Patch patch = patches[i];
    BlendSample(mode, Saturate(colors.At(i, patch)), colors.Glass(i), patch.live,
                ColorsOf(0, patch.place, tile));
  }
}

}  // namespace

// Gives each sample of a block its own colour.
void SplitSamples(int block, Tile& tile) {
  OpenBlock(block, tile);
  if (tile.color.forms[block] == Form::kAllSamples) return;
  const Vec4 color = LoadVec4(ColorsOf(0, block, tile));
  for (int sample = 1; sample < tile.frame->samples.color_count; ++sample) {
    Store(color, ColorsOf(sample, block, tile));
  }
  tile.color.forms[block] = Form::kAllSamples;
}

// A fragment is written to the first sample that it covers. This copies it to the others.
void SpreadToSamples(int block, Tile& tile) {
  for (int sample = 1; sample < tile.frame->samples.color_count; ++sample) {
    const Int slots = tile.visibility[sample][block].slot;
    const Mask just_shaded = slots >= tile.shaded;
    Vec4 color = LoadVec4(ColorsOf(sample, block, tile));
    for (int earlier = 0; earlier < sample; ++earlier) {
      color = Select(just_shaded & (slots == tile.visibility[earlier][block].slot),
                     LoadVec4(ColorsOf(earlier, block, tile)), color);
    }
    Store(color, ColorsOf(sample, block, tile));
  }
}

void Merge(const DrawPlan& draw, std::span<const Patch> patches, const BatchColors& colors,
           const SampleCoverage* coverage, Tile& tile) {
  MergeColors(draw, patches, BatchColors(colors), coverage, tile);
}

void MergeFromPlanes(const DrawPlan& draw, std::span<const Patch> patches,
                     const SampleCoverage* coverage, Tile& tile) {
  const SharedPlanes planes(patches[0].slot, tile);
  if (planes.HasPerspective()) {
    MergeColors(draw, patches, PlaneColors<true>(planes, draw.keeps_alpha), coverage, tile);
  } else if (!draw.keeps_alpha && tile.color.all_final &&
             tile.frame->encoding == Encoding::kLinear) {
    // The canvas's usual case. Saying so leaves the loop with no alpha to encode, and no branch.
    ReplaceFinal<Encoding::kLinear, true>(patches, PlaneColors<false>(planes, false), tile);
  } else {
    MergeColors(draw, patches, PlaneColors<false>(planes, draw.keeps_alpha), coverage, tile);
  }
}

RASTRUM_SIMD_END
