// The two passes of ambient occlusion, a row at a time. See occlusion.cpp.
#include <algorithm>

#include "rastrum/simd/shuffle.h"
#include "shading/shadows.h"

RASTRUM_SIMD_BEGIN
namespace {

RASTRUM_INLINE Float LoadRun(const float* values) {
  return FloatFromBits(LoadInt(reinterpret_cast<const int32_t*>(values)));
}

RASTRUM_INLINE void StoreRun(Float value, float* values) {
  StoreInt(BitsOf(value), reinterpret_cast<int32_t*>(values));
}

RASTRUM_INLINE Float ZAt(const OcclusionInput& input, int x, int y) {
  return y < 0 || y >= input.z.height() ? OcclusionInput::kNothing : LoadRun(&input.z(x, y));
}

RASTRUM_INLINE Vec3 PositionAt(const OcclusionInput& input, int x, int y) {
  const Float z = ZAt(input, x, y);
  const Vec2 pixel(ToFloat(LaneIndex() + (x - input.margin)), static_cast<float>(y));
  const Vec2 across = (pixel * input.scale + input.offset) * (z * input.w_scale + input.w_offset) +
                      Vec2(input.shift_by_z) * z + input.shift;
  return {across.x, across.y, z};
}

// One pixel along the surface, from the side that is less likely to be past an edge.
RASTRUM_INLINE Vec3 StepAlong(const OcclusionInput& input, const Vec3& here, int x, int y, int dx,
                              int dy) {
  const Vec3 after = PositionAt(input, x + dx, y + dy) - here;
  const Vec3 before = here - PositionAt(input, x - dx, y - dy);
  return Select(Abs(after.z) < Abs(before.z), after, before);
}

RASTRUM_INLINE Float PixelSize(const OcclusionInput& input, Float z) {
  return Abs((z * input.w_scale + input.w_offset) * input.scale.y);
}

}  // namespace

void EstimateOcclusion(const OcclusionInput& input, std::span<const glm::ivec2> taps, int y,
                       float* row) {
  // Neighbours this little above the surface are more likely its own facets.
  constexpr float kLeastSine = 0.12F;
  constexpr float kStrength = 2.6F;
  for (int x = input.margin; x < input.z.width() - input.margin; x += kLanes) {
    const Vec3 here = PositionAt(input, x, y);
    const Mask covered = here.z > OcclusionInput::kNothing;
    if (!Any(covered)) continue;
    const Vec3 normal =
        Normalize(Cross(StepAlong(input, here, x, y, 0, 1), StepAlong(input, here, x, y, 1, 0)));
    const Float falloff = 1.F / Square(PixelSize(input, here.z) * (2 * input.radius_pixels));
    Float hidden = 0.F;
    for (const glm::ivec2& tap : taps) {
      const Vec3 offset = PositionAt(input, x + tap.x, y + tap.y) - here;
      const Float distance_squared = Dot(offset, offset);
      hidden += Saturate(Dot(offset, normal) / Sqrt(distance_squared) - kLeastSine) *
                Saturate(1.F - distance_squared * falloff);
    }
    const Float open = 1.F - hidden * (kStrength / 2 / static_cast<float>(taps.size()));
    StoreRun(Select(covered, Square(Saturate(open)), 1.F), row + x);
  }
}

// Averages the neighbours that lie in the pixel's plane. The first and last rows share a pattern,
// and count half each.
void SmoothOcclusion(const OcclusionInput& input, const Grid<float>& rough, int y, float* row) {
  constexpr int kReach = kOcclusionRows / 2;
  for (int x = input.margin; x < input.z.width() - input.margin; x += kLanes) {
    const Vec3 here = PositionAt(input, x, y);
    const Mask covered = here.z > OcclusionInput::kNothing;
    StoreRun(1.F, row + x);
    if (!Any(covered)) continue;
    const Float tolerance = PixelSize(input, here.z) * 4.F;
    const Float slope_x = StepAlong(input, here, x, y, 1, 0).z;
    const Float slope_y = StepAlong(input, here, x, y, 0, 1).z;
    const Float sharpness = 1.F / tolerance;
    Float sum = 0.F;
    Float total = 0.F;
    for (int dy = std::max(-kReach, -y); dy <= std::min(kReach, rough.height() - 1 - y); ++dy) {
      const float share = std::abs(dy) == kReach ? 0.5F : 1.F;
      for (int dx = -2; dx <= 2; ++dx) {
        const Float rise = slope_x * static_cast<float>(dx) + slope_y * static_cast<float>(dy);
        const Float error = LoadRun(&input.z(x + dx, y + dy)) - here.z - rise;
        const Float weight = Saturate(1.F - Abs(error) * sharpness) * share;
        sum += LoadRun(&rough(x + dx, y + dy)) * weight;
        total += weight;
      }
    }
    StoreRun(Select(covered & (total > 0.F), sum / total, 1.F), row + x);
  }
}

RASTRUM_SIMD_END
