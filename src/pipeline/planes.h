// Reading the planes that interpolate.cpp makes.
#pragma once

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN

// Where all lanes show one primitive, its planes are broadcast.
struct SharedPlanes {
  const QuadPlane* planes;

  RASTRUM_INLINE SharedPlanes(int32_t slot, const Tile& tile)
      : planes(tile.planes.data() + ptrdiff_t{slot} * tile.frame->most_quads) {}

  // Without it, w is 1 everywhere, or -1 on a back face.
  bool HasPerspective() const {
    return planes->per_x[0] != 0 || planes->per_y[0] != 0 || std::abs(planes->origin[0]) != 1;
  }

  RASTRUM_INLINE Plane<Vec4> operator[](int quad) const {
    const auto& [origin, per_x, per_y] = planes[quad];
    return {{origin[0], origin[1], origin[2], origin[3]},
            {per_x[0], per_x[1], per_x[2], per_x[3]},
            {per_y[0], per_y[1], per_y[2], per_y[3]}};
  }
};

// Otherwise each lane loads its own.
struct LanePlanes {
  const QuadPlane* planes;
  const Lanes<int32_t>& byte_offsets;

  RASTRUM_INLINE Vec4 Load(const std::array<float, 4>& first) const {
    const auto* base = reinterpret_cast<const std::byte*>(&first);
    return LoadQuads([&](int lane) { return base + static_cast<uint32_t>(byte_offsets[lane]); });
  }
  RASTRUM_INLINE Plane<Vec4> operator[](int quad) const {
    return {Load(planes[quad].origin), Load(planes[quad].per_x), Load(planes[quad].per_y)};
  }
};

// `pixel` counts from the tile's first.
RASTRUM_INLINE Vec4 ValueAt(const Plane<Vec4>& plane, const Vec2& pixel) {
  return plane.origin + (plane.per_x * pixel.x + plane.per_y * pixel.y);
}

// The colours of a primitive whose varyings are the colour. They need no shader, so they go from
// the planes to the tile without leaving the registers.
template <bool kPerspective>
class PlaneColors {
 public:
  RASTRUM_INLINE PlaneColors(const SharedPlanes& planes, bool has_alpha)
      : first_(planes[0]), second_(planes[has_alpha ? 1 : 0]), has_alpha_(has_alpha) {
    if constexpr (kPerspective) return;
    const Float w = first_.origin.x;
    first_ = {first_.origin * w, first_.per_x * w, first_.per_y * w};
    second_ = {second_.origin * w, second_.per_x * w, second_.per_y * w};
  }

  RASTRUM_INLINE Vec4 At(size_t /*index*/, Patch patch) const {
    const Vec2 pixel(BlockX<float>(patch.place), BlockY<float>(patch.place));
    const Vec4 over_w = ValueAt(first_, pixel);
    const Float w = kPerspective ? 1.F / over_w.x : 1.F;
    return {Vec3(over_w.y, over_w.z, over_w.w) * w,
            has_alpha_ ? ValueAt(second_, pixel).x * w : 1.F};
  }
  static const FragmentLanes* Glass(size_t /*index*/) { return nullptr; }

 private:
  Plane<Vec4> first_, second_;
  bool has_alpha_;
};

RASTRUM_SIMD_END
