// Stage 11: writing and blending colours (Porter and Duff, 1984).
//
// In: shaded fragments. Out: the tile's colours, as premultiplied floats, so that nothing is
// rounded to bytes until the end. A block keeps one colour a pixel until an edge crosses it.
#include "pipeline/encode.h"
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
}

RASTRUM_INLINE void OpenBlock(int block, Tile& tile) {
  if (tile.color.forms[block] == Form::kEncoded) DecodeBlock(block, tile);
}

void ReplaceLoose(Patch patch, const Vec4& color, Tile& tile) {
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

// `source` is premultiplied. Where it is zero, every mode leaves the pixel as it is.
RASTRUM_INLINE Vec4 Blended(Blend mode, const Vec4& source, const Vec4& pixel) {
  const Float rest = 1.F - source.w;
  if (mode == Blend::kOver) return source + pixel * rest;
  if (mode == Blend::kAdd) return Saturate(source + pixel);
  return {pixel.xyz() * (source.xyz() + rest), pixel.w};
}

RASTRUM_INLINE void BlendSample(Blend mode, const Vec4& color, LaneBits pixels,
                                Lanes<float>* target) {
  const Vec4 source = Premultiply({color.xyz(), Select(MaskFromBits(pixels), color.w, 0.F)});
  Store(Blended(mode, source, LoadVec4(target)), target);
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

void Replace(std::span<const Patch> patches, const BatchColors& colors, Tile& tile) {
  const Encoding encoding = tile.frame->encoding;
  for (size_t i = 0; i < patches.size(); ++i) {
    const Patch patch = patches[i];
    const Mask live = MaskFromBits(patch.live);
    if (tile.color.encodes_directly) {
      Lanes<int32_t>& target = tile.color.encoded[patch.place];
      Store(Select(live, Encode(colors[i], encoding), Int(target)), target);
    } else if (patch.place < kTileBlocks) {
      OpenBlock(patch.place, tile);
      Lanes<float>* target = ColorsOf(0, patch.place, tile);
      Store(Select(live, Premultiply(Saturate(colors[i])), LoadVec4(target)), target);
    } else {
      ReplaceLoose(patch, Premultiply(Saturate(colors[i])), tile);
    }
  }
}

void BlendOnto(Blend mode, std::span<const Patch> patches, const BatchColors& colors,
               const std::array<uint16_t, kMaxColorSamples>* passed, Tile& tile) {
  const int samples = tile.frame->samples.color_count;
  for (size_t i = 0; i < patches.size(); ++i) {
    const int block = patches[i].place;
    const Vec4 color = Saturate(colors[i]);
    OpenBlock(block, tile);
    bool samples_differ = tile.color.forms[block] == Form::kAllSamples;
    for (int sample = 0; samples > 1 && sample < samples; ++sample) {
      samples_differ |= passed[i][sample] != patches[i].live;
    }
    if (!samples_differ) {
      BlendSample(mode, color, patches[i].live, ColorsOf(0, block, tile));
      continue;
    }
    SplitSamples(block, tile);
    for (int sample = 0; sample < samples; ++sample) {
      BlendSample(mode, color, passed[i][sample], ColorsOf(sample, block, tile));
    }
  }
}

RASTRUM_SIMD_END
