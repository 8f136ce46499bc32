// Texture sampling: nearest, bilinear and trilinear (Williams, 1983).
//
// Texels are 15-bit linear values, and are filtered as integers, two channels in each lane. One
// 16-byte load gives a lane two neighbouring texels.
#include "rastrum/simd/sampler.h"

#include "rastrum/simd/shuffle.h"
#include "shading/scalar.h"

RASTRUM_SIMD_BEGIN
namespace {

constexpr int kFractionBits = 15;
constexpr int kWholeTexel = 1 << kFractionBits;

struct Texels {
  Int red_green, blue_alpha;
};

RASTRUM_INLINE Int InBothHalves(Int fraction) { return fraction | fraction << 16; }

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
RASTRUM_INLINE Int TexelPosition(Float u, Int size, Wrap wrap, Mask nearest) {
  const Int end = size << kFractionBits;
  const Int position = RoundToInt(u * ToFloat(end));
  const Int centred = position - kWholeTexel / 2;
  const Int linear = wrap == Wrap::kRepeat ? Select(centred < 0, centred + end, centred)
                                           : Clamp(centred, 0, end - kWholeTexel);
  return Select(nearest, Min(position, end - 1) & -kWholeTexel, linear);
}

RASTRUM_INLINE Texels MixAlongRow(const MipChain::Texel* texels, Int index, Int weights) {
  Lanes<int32_t> indices;
  Store(index, indices);
  KeepInMemory(indices);
  const Vec4 pair =
      LoadQuads([&](int lane) { return texels + static_cast<uint32_t>(indices[lane]); });
  return MixTexels({BitsOf(pair.x), BitsOf(pair.y)}, {BitsOf(pair.z), BitsOf(pair.w)}, weights);
}

RASTRUM_INLINE Texels SampleLevel(const MipChain& chain, const Sampler& sampler, const Vec2& uv,
                                  Int level, Mask nearest) {
  const Int width = LookUp(chain.width.data(), level);
  const Int x = TexelPosition(uv.x, width, sampler.wrap_u, nearest);
  const Int y = TexelPosition(uv.y, LookUp(chain.height.data(), level), sampler.wrap_v, nearest);
  const Int stride = width + 1;
  const Int upper = LookUp(chain.first_texel.data(), level) + (y >> kFractionBits) * stride +
                    (x >> kFractionBits);
  const Int across = InBothHalves(x & (kWholeTexel - 1));
  return MixTexels(MixAlongRow(chain.texels.data(), upper, across),
                   MixAlongRow(chain.texels.data(), upper + stride, across),
                   InBothHalves(y & (kWholeTexel - 1)));
}

// log2 of how many texels of the top level a pixel spans, to within 0.001.
RASTRUM_INLINE Float LevelOfDetail(const MipChain& chain, const Vec2& duv_dx, const Vec2& duv_dy) {
  const glm::vec2 size(chain.width[0], chain.height[0]);
  const Vec2 along_x = duv_dx * size;
  const Vec2 along_y = duv_dy * size;
  const Int bits = BitsOf(Clamp(Max(Dot(along_x, along_x), Dot(along_y, along_y)), 1.F, 1e12F));
  const Float linear = ToFloat(bits - 0x3F800000) * 0x1p-23F;
  const Float t = Fract(linear);
  return (linear + t * (1.F - t) * Polynomial(t, 0.42286531F, -0.159220072F)) * 0.5F;
}

}  // namespace

Vec4 Sample(const Texture& texture, const Sampler& sampler, const Vec2& uv, const Vec2& duv_dx,
            const Vec2& duv_dy) {
  if (!texture) return kWhite;
  const MipChain& chain = texture.mip_chain();
  const Vec2 wrapped(WrapCoordinate(uv.x, sampler.wrap_u), WrapCoordinate(uv.y, sampler.wrap_v));

  const Float detail = LevelOfDetail(chain, duv_dx, duv_dy);
  const Mask minified = detail > 0.F;
  const Mask nearest =
      (minified & MaskFromBits(sampler.minify == Filter::kNearest ? kAllLanes : 0)) |
      ((!minified) & MaskFromBits(sampler.magnify == Filter::kNearest ? kAllLanes : 0));

  const int last_level = sampler.mip == MipFilter::kNone ? 0 : chain.levels - 1;
  Int level = Min(RoundToInt(detail * float{kWholeTexel}), last_level << kFractionBits);
  if (sampler.mip == MipFilter::kNearest) level = (level + (kWholeTexel / 2 - 1)) & -kWholeTexel;
  const Int finer = level >> kFractionBits;
  const Int towards_coarser = level & (kWholeTexel - 1);

  Texels texels = SampleLevel(chain, sampler, wrapped, finer, nearest);
  if (Any(towards_coarser > 0)) {
    texels =
        MixTexels(texels, SampleLevel(chain, sampler, wrapped, Min(finer + 1, last_level), nearest),
                  InBothHalves(towards_coarser));
  }
  static_assert(MipChain::kOne * (1.F / MipChain::kOne) == 1);
  return Vec4(ToFloat(texels.red_green & 0xFFFF), ToFloat(texels.red_green >> 16),
              ToFloat(texels.blue_alpha & 0xFFFF), ToFloat(texels.blue_alpha >> 16)) *
         (1.F / MipChain::kOne);
}

Color SampleOne(const Texture& texture, const Sampler& sampler, glm::vec2 uv, glm::vec2 duv_dx,
                glm::vec2 duv_dy) {
  std::array<Lanes<float>, 4> color;
  Store(Sample(texture, sampler, uv, duv_dx, duv_dy), color.data());
  return {color[0][0], color[1][0], color[2][0], color[3][0]};
}

RASTRUM_SIMD_END
