// Stage 1: cluster culling.
//
// In: the boxes of sixteen clusters, and a matrix. Out: which of them may touch a region, with
// bounds on their pixels and their depth. The bounds allow for the vertex stage's rounding, so that
// culling never changes a picture.
#include <glm/common.hpp>
#include <limits>

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// How far float arithmetic can put a transformed point of the box from its true place.
RASTRUM_INLINE Vec4 RoundingError(const glm::mat4& matrix, const Vec3& low, const Vec3& high) {
  const Vec3 largest(Max(Abs(low.x), Abs(high.x)), Max(Abs(low.y), Abs(high.y)),
                     Max(Abs(low.z), Abs(high.z)));
  const auto magnitude = [&matrix](int column) { return glm::abs(matrix[column]); };
  return TransformPoint(glm::mat4(magnitude(0), magnitude(1), magnitude(2), magnitude(3)),
                        largest) *
         0x1p-20F;
}

RASTRUM_INLINE Int PixelOf(Float position) {
  return RoundToInt(Floor(Clamp(position, -1.F, static_cast<float>(kMaxImageSide))));
}

}  // namespace

void CullClusters(const DrawPlan& draw, const glm::mat4& to_raster, int group, const Box& region,
                  ClusterFootprints& footprints) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Vec3 low = LoadVec3(draw.mesh->bounds[group].low.data());
  const Vec3 high = LoadVec3(draw.mesh->bounds[group].high.data());

  // Project the eight corners.
  Vec4 least(kInfinity, kInfinity, kInfinity, kInfinity);
  Vec4 most(-kInfinity, -kInfinity, -kInfinity, -kInfinity);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec4 p = TransformPoint(
        to_raster, Vec3((corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
                        (corner & 4) != 0 ? high.z : low.z));
    const Vec4 q(p.xyz() * (1.F / p.w), p.w);
    least = {Min(q.x, least.x), Min(q.y, least.y), Min(q.z, least.z), Min(q.w, least.w)};
    most = {Max(q.x, most.x), Max(q.y, most.y), Max(q.z, most.z), Max(q.w, most.w)};
  }

  // Nothing is known of a box that reaches the eye's plane, or that a shader moves.
  const Vec4 error = RoundingError(to_raster, low, high);
  const Mask known = MaskFromBits(draw.shader.layout.moves_vertices ? 0 : kAllLanes) &
                     (error.x + error.y + error.z + error.w < 1e30F);
  const Mask bounded = known & (least.w > error.w * 2.F);
  const Mask behind = known & (most.w < -error.w);

  // Widen by the error of each quotient, and by the size of points and lines.
  const Vec3 largest(Max(-least.x, most.x), Max(-least.y, most.y), Max(-least.z, most.z));
  const Vec3 slack = (error.xyz() + largest * error.w) * (2.F / least.w);
  const float reach = static_cast<float>(draw.half_width + 1) / kSubpixels;
  const Box limit = region.Within(draw.scissor);
  const Int x0 = Select(bounded, Max(PixelOf(least.x - slack.x - reach), limit.x0), limit.x0);
  const Int y0 = Select(bounded, Max(PixelOf(least.y - slack.y - reach), limit.y0), limit.y0);
  const Int x1 = Select(bounded, Min(PixelOf(most.x + slack.x + reach), limit.x1), limit.x1);
  const Int y1 = Select(bounded, Min(PixelOf(most.y + slack.y + reach), limit.y1), limit.y1);
  const Float nearest = Select(bounded, Min(most.z + slack.z, 1.F), 1.F);

  const int clusters = static_cast<int>(draw.mesh->clusters.size()) - group * kLanes;
  footprints.visible =
      ToBits((LaneIndex() < clusters) & !behind & (x0 <= x1) & (y0 <= y1) & (nearest >= 0.F));
  Store(x0, footprints.x0);
  Store(y0, footprints.y0);
  Store(x1, footprints.x1);
  Store(y1, footprints.y1);
  Store(Abs(nearest), footprints.nearest);
}

RASTRUM_SIMD_END
