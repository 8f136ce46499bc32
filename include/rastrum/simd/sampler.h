#pragma once

#include <array>
#include <span>

#include "rastrum/simd/math.h"
#include "rastrum/texture.h"

RASTRUM_SIMD_BEGIN

// Linear colour and alpha. The derivatives of uv across the screen choose the mip level.
// Any coordinates are safe, NaN included.
Vec4 Sample(const Texture& texture, const Sampler& sampler, const Vec2& uv, const Vec2& duv_dx,
            const Vec2& duv_dy);

// The level that Sample() reads. A fraction means that it mixes two.
Float MipLevel(const Texture& texture, const Sampler& sampler, const Vec2& duv_dx,
               const Vec2& duv_dy);

struct TextureCoordinates {
  Vec2 uv, ddx, ddy;
};

// Sample() for up to kBatchGroups groups at once. It needs a texture.
void Sample(const Texture& texture, const Sampler& sampler,
            std::span<const TextureCoordinates> groups, Vec4* colors);

// Sample() in two steps, without anisotropy. Textures of one size can share the first.
class TexelLookup {
 public:
  // The offset in bytes of the upper left of four texels, and the weights of the others.
  struct Level {
    Lanes<int32_t> first, across, down;
  };

  void Locate(const Texture& texture, const Sampler& sampler,
              std::span<const TextureCoordinates> groups);
  // Writes a colour for each group. `texture` has the size of the one given to Locate().
  void Fetch(const Texture& texture, Vec4* colors) const;

 private:
  struct Group {
    Level finer, coarser;
    Lanes<int32_t> towards_coarser;
  };

  std::array<Group, kBatchGroups> groups_;
  std::array<int32_t, kBatchGroups * kLanes + kLanes> top_tiles_;  // those that the groups read
  int top_tile_count_;
  int count_;
  bool two_levels_;
  bool magnified_;  // in every lane
};

RASTRUM_SIMD_END
