// Texture sampling: nearest, bilinear, trilinear (Williams, 1983) and anisotropic.
//
// Texels are 15-bit linear values, and are filtered as integers, two channels in each lane. One
// 16-byte load gives a lane two neighbouring texels.
#include "rastrum/simd/sampler.h"

#include <algorithm>

#include "core/mip_chain.h"
#include "rastrum/simd/shuffle.h"
#include "shading/scalar.h"

RASTRUM_SIMD_BEGIN
namespace {

constexpr int kFractionBits = 15;
constexpr int kWholeTexel = 1 << kFractionBits;
constexpr int kTexelBytes = sizeof(MipChain::Texel);
constexpr int kRowBytes = MipChain::kRowStride * kTexelBytes;

struct Texels {
  Int red_green, blue_alpha;
};

RASTRUM_INLINE Texels MixTexels(const Texels& a, const Texels& b, Int weights) {
  return {MixPairs(a.red_green, b.red_green, weights),
          MixPairs(a.blue_alpha, b.blue_alpha, weights)};
}

// To 0..1.
RASTRUM_INLINE Float WrapCoordinate(Float u, Wrap wrap) {
  if (wrap == Wrap::kRepeat) u = Fract(u);
  if (wrap == Wrap::kMirror) u = 1.F - Abs(Fract(u * 0.5F) * 2.F - 1.F);
  return Saturate(u);
}

// In fixed point: the first of the two texels to mix, and the second's weight.
RASTRUM_INLINE Int TexelPosition(Float u, Int size, Wrap wrap, const Mask* nearest) {
  const Int end = size << kFractionBits;
  const Int position = RoundToInt(u * ToFloat(end));
  const Int centred = position - kWholeTexel / 2;
  const Int linear = wrap == Wrap::kRepeat ? Select(centred < 0, centred + end, centred)
                                           : Clamp(centred, 0, end - kWholeTexel);
  return nearest == nullptr ? linear
                            : Select(*nearest, Min(position, end - 1) & -kWholeTexel, linear);
}

// Returns the tiles of the level that hold the texels.
RASTRUM_INLINE Int LocateInLevel(const MipChain& chain, const Sampler& sampler, const Vec2& uv,
                                 Int level, const Mask* nearest, TexelLookup::Level& out) {
  const Int x = TexelPosition(uv.x, LookUp(chain.width.data(), level), sampler.wrap_u, nearest);
  const Int y = TexelPosition(uv.y, LookUp(chain.height.data(), level), sampler.wrap_v, nearest);
  const Int column = x >> kFractionBits;
  const Int row = y >> kFractionBits;
  const Int tile = (row >> MipChain::kTileBits) * LookUp(chain.tiles_across.data(), level) +
                   (column >> MipChain::kTileBits);
  const Int within = (row & (MipChain::kTileSide - 1)) * MipChain::kRowStride +
                     (column & (MipChain::kTileSide - 1));
  static_assert(kTexelBytes == 1 << 3);
  Store(((LookUp(chain.first_tile.data(), level) + tile) * chain.tile_texels + within) << 3,
        out.first);
  Store(InBothHalves(x & (kWholeTexel - 1)), out.across);
  Store(InBothHalves(y & (kWholeTexel - 1)), out.down);
  return tile;
}

RASTRUM_INLINE Texels MixAlongRow(const std::byte* texels, const TexelLookup::Level& level) {
  // Loading the offsets again for each row costs less than the registers that would keep them.
  const Lanes<int32_t>* offsets = &level.first;
  asm volatile("" : "+r"(offsets));
  const Vec4 pair =
      LoadQuads([&](int lane) { return texels + static_cast<uint32_t>((*offsets)[lane]); });
  return MixTexels({BitsOf(pair.x), BitsOf(pair.y)}, {BitsOf(pair.z), BitsOf(pair.w)},
                   level.across);
}

RASTRUM_INLINE Texels Bilinear(const std::byte* texels, const TexelLookup::Level& level) {
  return MixTexels(MixAlongRow(texels, level), MixAlongRow(texels + kRowBytes, level), level.down);
}

// Asking for the texels of a whole batch at once lets the waits for memory overlap. Magnified
// texels lie close together, and the lanes on a block's diagonal meet nearly all of their cache
// lines.
template <int kLaneStep>
RASTRUM_INLINE void PrefetchTexels(const std::byte* texels, const TexelLookup::Level& level) {
#pragma GCC unroll 16
  for (int lane = 0; lane < kLanes; lane += kLaneStep) {
    const auto offset = static_cast<uint32_t>(level.first[lane]);
    Prefetch(texels + offset);
    Prefetch(texels + offset + kRowBytes + kTexelBytes);
  }
}

int LastLevel(const MipChain& chain, const Sampler& sampler) {
  return sampler.mip == MipFilter::kNone ? 0 : chain.levels - 1;
}

// In fixed point.
RASTRUM_INLINE Int ChooseLevel(Float detail, MipFilter filter, int last_level) {
  const Int level = Min(RoundToInt(detail * float{kWholeTexel}), last_level << kFractionBits);
  return filter == MipFilter::kNearest ? (level + (kWholeTexel / 2 - 1)) & -kWholeTexel : level;
}

// The square of how many texels of the top level a pixel spans, if more than one.
RASTRUM_INLINE Float SquaredSpan(const MipChain& chain, const Vec2& duv_dx, const Vec2& duv_dy) {
  const glm::vec2 size(chain.width[0], chain.height[0]);
  const Vec2 along_x = duv_dx * size;
  const Vec2 along_y = duv_dy * size;
  return Clamp(Max(Dot(along_x, along_x), Dot(along_y, along_y)), 1.F, 1e12F);
}

// log2 of the span, to within 0.001.
RASTRUM_INLINE Float LevelOfDetail(Float squared_span) {
  const Float linear = ToFloat(BitsOf(squared_span) - 0x3F800000) * 0x1p-23F;
  const Float t = Fract(linear);
  return (linear + t * (1.F - t) * Polynomial(t, 0.42286531F, -0.159220072F)) * 0.5F;
}

struct TapRow {
  Float count;
  Vec2 step;
};

RASTRUM_INLINE TapRow RowOfTaps(const Vec2& ddx, const Vec2& ddy, glm::vec2 size, int anisotropy) {
  const Float along_x = Dot(ddx * size, ddx * size);
  const Float along_y = Dot(ddy * size, ddy * size);
  const Float ratio = Sqrt(Max(along_x, along_y) / Max(Min(along_x, along_y), 1.F));
  const Float count = Clamp(Floor(ratio + 0.9F), 1.F, static_cast<float>(std::min(anisotropy, 16)));
  const Mask wide = along_x > along_y;
  return {count, Vec2(Select(wide, ddx.x, ddy.x), Select(wide, ddx.y, ddy.y)) / count};
}

// Trilinear samples in a row along the longer side of the pixel's footprint, as OpenGL's
// EXT_texture_filter_anisotropic describes. Each lane takes as many as it needs.
void SampleAnisotropic(const Texture& texture, const Sampler& sampler,
                       std::span<const TextureCoordinates> groups, Vec4* colors) {
  const glm::vec2 size(texture.image().width(), texture.image().height());
  std::array<TextureCoordinates, kBatchGroups> taps;
  std::array<Float, kBatchGroups> counts;
  Float most = 1.F;
  for (size_t i = 0; i < groups.size(); ++i) {
    const TextureCoordinates& at = groups[i];
    const auto [count, step] = RowOfTaps(at.ddx, at.ddy, size, sampler.anisotropy);
    counts[i] = count;
    most = Max(most, count);
    taps[i] = {at.uv - step * ((counts[i] - 1.F) * 0.5F), step, step};
    colors[i] = kTransparent;
  }

  TexelLookup lookup;
  std::array<Vec4, kBatchGroups> texels;
  for (int tap = 0, end = static_cast<int>(MaxOfLanes(most)); tap < end; ++tap) {
    lookup.Locate(texture, sampler, std::span(taps).first(groups.size()));
    lookup.Fetch(texture, texels.data());
    for (size_t i = 0; i < groups.size(); ++i) {
      colors[i] = Select(counts[i] > static_cast<float>(tap), colors[i] + texels[i], colors[i]);
      taps[i].uv = taps[i].uv + taps[i].ddx;
    }
  }
  for (size_t i = 0; i < groups.size(); ++i) colors[i] = colors[i] / counts[i];
}

}  // namespace

void TexelLookup::Locate(const Texture& texture, const Sampler& sampler_to_use,
                         std::span<const TextureCoordinates> groups) {
  const MipChain& chain = texture.mip_chain();
  const Sampler sampler = sampler_to_use;
  count_ = static_cast<int>(groups.size());

  std::array<Float, kBatchGroups> squared_spans;
  Float widest = 1.F;
  for (int i = 0; i < count_; ++i) {
    squared_spans[i] = SquaredSpan(chain, groups[i].ddx, groups[i].ddy);
    widest = Max(widest, squared_spans[i]);
  }
  magnified_ = All(widest == 1.F);

  // Choose the mip levels.
  const int last_level = LastLevel(chain, sampler);
  std::array<Int, kBatchGroups> finer;
  std::array<Mask, kBatchGroups> nearest;
  const Mask nearest_if_minified = MaskFromBits(sampler.minify == Filter::kNearest ? kAllLanes : 0);
  const Mask nearest_otherwise = MaskFromBits(sampler.magnify == Filter::kNearest ? kAllLanes : 0);
  Int any_fraction = 0;
  for (int i = 0; i < count_; ++i) {
    if (magnified_) {
      finer[i] = 0;
      nearest[i] = nearest_otherwise;
      continue;
    }
    const Float detail = LevelOfDetail(squared_spans[i]);
    const Mask minified = detail > 0.F;
    nearest[i] = (minified & nearest_if_minified) | ((!minified) & nearest_otherwise);
    const Int level = ChooseLevel(detail, sampler.mip, last_level);
    finer[i] = level >> kFractionBits;
    const Int fraction = level & (kWholeTexel - 1);
    any_fraction = any_fraction | fraction;
    Store(InBothHalves(fraction), groups_[i].towards_coarser);
  }
  two_levels_ = Any(any_fraction > 0);

  // Find the texels in each, and the top tiles among them. A lane often stays in one for a while.
  const bool has_nearest =
      sampler.minify == Filter::kNearest || sampler.magnify == Filter::kNearest;
  int top_tile_count = 0;
  Int last_top_tile = -1;
  for (int i = 0; i < count_; ++i) {
    const Vec2 uv(WrapCoordinate(groups[i].uv.x, sampler.wrap_u),
                  WrapCoordinate(groups[i].uv.y, sampler.wrap_v));
    const Mask* nearest_lanes = has_nearest ? &nearest[i] : nullptr;
    const Int tile = LocateInLevel(chain, sampler, uv, finer[i], nearest_lanes, groups_[i].finer);
    const Mask is_new = (finer[i] == 0) & !(tile == last_top_tile);
    top_tile_count += StoreChosen(tile, is_new, &top_tiles_[top_tile_count]);
    last_top_tile = Select(is_new, tile, last_top_tile);
    if (!two_levels_) continue;
    LocateInLevel(chain, sampler, uv, Min(finer[i] + 1, last_level), nearest_lanes,
                  groups_[i].coarser);
  }
  top_tile_count_ = top_tile_count;
}

void TexelLookup::Fetch(const Texture& texture, Vec4* colors) const {
  const MipChain& chain = texture.mip_chain();
  chain.NeedTopTiles(std::span(top_tiles_).first(top_tile_count_));
  const auto* texels = reinterpret_cast<const std::byte*>(chain.texels());
  for (const Group& group : std::span(groups_).first(count_)) {
    if (magnified_) {
      PrefetchTexels<5>(texels, group.finer);
    } else {
      PrefetchTexels<1>(texels, group.finer);
    }
    if (two_levels_) PrefetchTexels<1>(texels, group.coarser);
  }
  for (const Group& group : std::span(groups_).first(count_)) {
    Texels mixed = Bilinear(texels, group.finer);
    if (two_levels_)
      mixed = MixTexels(mixed, Bilinear(texels, group.coarser), group.towards_coarser);
    static_assert(MipChain::kOne * (1.F / MipChain::kOne) == 1);
    *colors++ = Vec4(ToFloat(mixed.red_green & 0xFFFF), ToFloat(mixed.red_green >> 16),
                     ToFloat(mixed.blue_alpha & 0xFFFF), ToFloat(mixed.blue_alpha >> 16)) *
                (1.F / MipChain::kOne);
  }
}

void Sample(const Texture& texture, const Sampler& sampler,
            std::span<const TextureCoordinates> groups, Vec4* colors) {
  if (sampler.anisotropy > 1) return SampleAnisotropic(texture, sampler, groups, colors);
  TexelLookup lookup;
  lookup.Locate(texture, sampler, groups);
  lookup.Fetch(texture, colors);
}

Vec4 Sample(const Texture& texture, const Sampler& sampler, const Vec2& uv, const Vec2& duv_dx,
            const Vec2& duv_dy) {
  if (!texture) return kWhite;
  const TextureCoordinates coordinates{uv, duv_dx, duv_dy};
  Vec4 color;
  Sample(texture, sampler, {&coordinates, 1}, &color);
  return color;
}

Color SampleOne(const Texture& texture, const Sampler& sampler, glm::vec2 uv, glm::vec2 duv_dx,
                glm::vec2 duv_dy) {
  std::array<Lanes<float>, 4> color;
  Store(Sample(texture, sampler, uv, duv_dx, duv_dy), color.data());
  return {color[0][0], color[1][0], color[2][0], color[3][0]};
}

Float MipLevel(const Texture& texture, const Sampler& sampler, const Vec2& duv_dx,
               const Vec2& duv_dy) {
  const MipChain& chain = texture.mip_chain();
  const glm::vec2 size(chain.width[0], chain.height[0]);
  const Vec2 step = RowOfTaps(duv_dx, duv_dy, size, std::max(sampler.anisotropy, 1)).step;
  const Float detail = LevelOfDetail(SquaredSpan(chain, step, step));
  return ToFloat(ChooseLevel(detail, sampler.mip, LastLevel(chain, sampler))) / float{kWholeTexel};
}

float MipLevelOfOne(const Texture& texture, const Sampler& sampler, glm::vec2 duv_dx,
                    glm::vec2 duv_dy) {
  return MaxOfLanes(MipLevel(texture, sampler, duv_dx, duv_dy));
}

RASTRUM_SIMD_END
