// Stage 10: perspective-correct interpolation (Heckbert and Moreton, 1991).
//
// In: patches of fragments. Out: their varyings and the derivatives of those, in tile.fragments.
// A varying divided by w is linear across the screen, and so is 1 / w. Each is made a plane once
// for each visible primitive and tile; a fragment evaluates both and divides.
#include "pipeline/planes.h"
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// In pixels from the tile's first.
RASTRUM_INLINE Vec2 PixelsOf(Patch patch, const Tile& tile) {
  if (patch.place < kTileBlocks) return {BlockX<float>(patch.place), BlockY<float>(patch.place)};
  const Int place = LoadInt(&tile.loose_places[(patch.place - kTileBlocks) * size_t{kLanes}]);
  const Int column = place >> 4 & (kBlocksAcross - 1);
  const Int row = place >> (4 + kTileBits - kBlockBits) & (kBlocksAcross - 1);
  return {ToFloat(column << kBlockBits | (place & 3)),
          ToFloat(row << kBlockBits | (place >> kBlockBits & 3))};
}

// Quad 0 holds 1 / w and varyings 0 to 2, so the rows that it fills start one early.
RASTRUM_INLINE void StoreRows(const Vec4& values, int quad, Lanes<float>* rows) {
  if (quad > 0) Store(values.x, rows[4 * quad - 1]);
  Store(Vec3(values.y, values.z, values.w), rows + 4 * quad);
}

// By the quotient rule.
RASTRUM_INLINE void StoreDerivatives(const Vec4& values, const Plane<Vec4>& plane,
                                     const Vec2& slope_of_inverse_w, Float w, int quad,
                                     FragmentLanes& out) {
  StoreRows((plane.per_x - values * slope_of_inverse_w.x) * w, quad, out.ddx.data());
  StoreRows((plane.per_y - values * slope_of_inverse_w.y) * w, quad, out.ddy.data());
}

// For patches that have the same planes.
template <class Planes>
RASTRUM_INLINE void InterpolateRun(const ShaderLayout& layout, const Planes& planes,
                                   std::span<const Patch> patches, const Tile& tile,
                                   FragmentLanes* out) {
  const Plane<Vec4> first = planes[0];
  const Vec2 slope_of_inverse_w(first.per_x.x, first.per_y.x);
  for (size_t i = 0; i < patches.size(); ++i) {
    const Vec4 over_w = ValueAt(first, PixelsOf(patches[i], tile));
    const Float w = 1.F / over_w.x;
    Store(w, out[i].signed_w);
    StoreRows(over_w * w, 0, out[i].varyings.data());
    if (layout.derivatives > 0)
      StoreDerivatives(over_w * w, first, slope_of_inverse_w, w, 0, out[i]);
  }
  for (int quad = 1; 4 * quad <= layout.varyings; ++quad) {
    const Plane<Vec4> plane = planes[quad];
    for (size_t i = 0; i < patches.size(); ++i) {
      const Float w = out[i].signed_w;
      const Vec4 values = ValueAt(plane, PixelsOf(patches[i], tile)) * w;
      if (4 * quad == layout.varyings) {
        Store(values.x, out[i].varyings[4 * quad - 1]);
      } else {
        StoreRows(values, quad, out[i].varyings.data());
      }
      if (4 * quad <= layout.derivatives) {
        StoreDerivatives(values, plane, slope_of_inverse_w, w, quad, out[i]);
      }
    }
  }
}

}  // namespace

// The planes of a back face are negated. That leaves the quotients alone, and shows in w's sign.
void MakePlanes(std::span<const int32_t> slots, Tile& tile) {
  if (tile.frame->meter != nullptr) [[unlikely]] {
    for (const int32_t slot : slots) tile.frame->meter->CountShaded(tile.OrderOf(slot));
  }
  const DrawPlan* draws = tile.frame->draws.data();
  const size_t stride = tile.frame->most_quads;
  QuadPlane* all_planes = tile.planes.data();
  for (const uint32_t slot : slots) {
    const Primitive primitive = tile.primitives[slot];
    const Weights& weights = tile.weights[slot / kLanes];
    const unsigned lane = slot % kLanes;
    const Quad facing = QuadOf(weights.facing[lane]);
    const auto weigh = [&](const Lanes<float>& weight, Quad value) {
      return QuadOf(weight[lane]) * value;
    };
    const int quads = draws[tile.DrawOf(static_cast<int32_t>(slot))].quads;
    const ptrdiff_t quad_stride = std::abs(primitive.Corner(0)->signed_stride);
    for (int quad = 0; quad < quads; ++quad) {
      const ptrdiff_t offset = (quad + 1) * quad_stride;
      const Quad first = LoadQuad(primitive.Corner(0) + offset) * facing;
      const Quad to_second = LoadQuad(primitive.Corner(1) + offset) * facing - first;
      const Quad to_third = LoadQuad(primitive.Corner(2) + offset) * facing - first;
      const auto& [second, third, unused] = weights;
      QuadPlane& plane = all_planes[slot * stride + quad];
      StoreQuad(first + (weigh(second.origin, to_second) + weigh(third.origin, to_third)),
                plane.origin.data());
      StoreQuad(weigh(second.per_x, to_second) + weigh(third.per_x, to_third), plane.per_x.data());
      StoreQuad(weigh(second.per_y, to_second) + weigh(third.per_y, to_third), plane.per_y.data());
    }
  }
}

void Interpolate(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  const ShaderLayout layout = draw.shader.layout;
  const int stride = tile.frame->most_quads;
  const QuadPlane* planes = tile.planes.data();
  const glm::vec2 first_centre = glm::vec2(tile.pixels.x0, tile.pixels.y0) + 0.5F;
  FragmentLanes* out = tile.fragments.data();
  const int32_t first_slot = patches[0].slot;
  bool one_primitive = first_slot != kNoSlot;
  for (size_t i = 0; i < patches.size(); ++i) {
    one_primitive &= patches[i].slot == first_slot;
    if (layout.varyings_are_color) continue;
    const Vec2 centre = PixelsOf(patches[i], tile) + first_centre;
    out[i].live = patches[i].live;
    Store(centre.x, out[i].x);
    Store(centre.y, out[i].y);
  }
  if (one_primitive) {
    return InterpolateRun(layout, SharedPlanes(first_slot, tile), patches, tile, out);
  }

  std::array<Lanes<int32_t>, kBatchGroups> offsets;
  for (size_t i = 0; i < patches.size(); ++i) {
    if (patches[i].slot != kNoSlot) continue;
    Store(LiveSlotsOf(patches[i], tile) * (stride * int{sizeof(QuadPlane)}), offsets[i]);
  }
  for (size_t i = 0; i < patches.size(); ++i) {
    const std::span<const Patch> one(&patches[i], 1);
    if (patches[i].slot != kNoSlot) {
      InterpolateRun(layout, SharedPlanes(patches[i].slot, tile), one, tile, out + i);
    } else {
      InterpolateRun(layout, LanePlanes{planes, offsets[i]}, one, tile, out + i);
    }
  }
}

RASTRUM_SIMD_END
