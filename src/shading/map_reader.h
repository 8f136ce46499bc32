#pragma once

#include "rastrum/simd/shader.h"
#include "shading/surface.h"

RASTRUM_SIMD_BEGIN

// Samples a material's maps for one batch. They mostly line up, and then share the search for
// their texels.
class MapReader {
 public:
  RASTRUM_INLINE MapReader(const SurfaceProgram& program, const FragmentGroups& in)
      : program_(program), in_(in) {}

  // A colour for each group, which lasts until the next call.
  const Vec4* Sample(const TextureMap& map) {
    const bool lined_up = last_ != nullptr && LineUp(*last_, map);
    if (lined_up && last_->texture == map.texture) return texels_.data();
    last_ = &map;
    if (!lined_up) FindCoordinates(map);
    const auto coordinates = std::span(coordinates_).first(in_.size());
    if (map.sampler.anisotropy > 1) {
      RASTRUM_ISA::Sample(map.texture, map.sampler, coordinates, texels_.data());
    } else {
      if (!lined_up) lookup_.Locate(map.texture, map.sampler, coordinates);
      lookup_.Fetch(map.texture, texels_.data());
    }
    return texels_.data();
  }

  // Where the last map was sampled.
  RASTRUM_INLINE const TextureCoordinates& coordinates(int group) const {
    return coordinates_[group];
  }

 private:
  static bool LineUp(const TextureMap& a, const TextureMap& b) {
    const Image& image = a.texture.image();
    const Image& other = b.texture.image();
    return a.uv_set == b.uv_set && a.sampler == b.sampler && a.uv_transform == b.uv_transform &&
           image.width() == other.width() && image.height() == other.height();
  }

  RASTRUM_INLINE void FindCoordinates(const TextureMap& map) {
    const int first = program_.uv[map.uv_set == 0 ? 0 : 1];
    const glm::mat3x2 transform = map.uv_transform;
    const bool transformed = transform != glm::mat3x2(1);
    for (int i = 0; i < in_.size(); ++i) {
      TextureCoordinates at{in_[i].Varying2(first), in_[i].Ddx2(first), in_[i].Ddy2(first)};
      if (transformed) {
        at = {TransformPoint(transform, at.uv),
              Vec2(transform[0]) * at.ddx.x + Vec2(transform[1]) * at.ddx.y,
              Vec2(transform[0]) * at.ddy.x + Vec2(transform[1]) * at.ddy.y};
      }
      coordinates_[i] = at;
    }
  }

  const SurfaceProgram& program_;
  const FragmentGroups& in_;
  const TextureMap* last_ = nullptr;
  std::array<TextureCoordinates, kBatchGroups> coordinates_;
  TexelLookup lookup_;
  std::array<Vec4, kBatchGroups> texels_;
};

RASTRUM_SIMD_END
