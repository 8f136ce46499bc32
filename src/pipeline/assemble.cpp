// Stage 4: primitive assembly and face culling.
//
// In: a cluster's screen vertices and indices. Out: in order, the primitives that face the right
// way and whose box holds a sample of the region. Most triangles of a dense mesh end here.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN

int Assemble(const FramePlan& frame, const DrawPlan& draw, const InstancePlan& instance,
             const PrimitiveList& list, const Box& region, Workspace& workspace,
             Primitive* primitives) {
  const Box limit = region.Within(draw.scissor);
  const bool triangles = draw.mesh->corners == 3;
  const int reach = draw.half_width + frame.samples.reach;
  const Mask keep_front = MaskFromBits(draw.state.cull == Cull::kFront ? 0 : kAllLanes);
  const Mask keep_back = MaskFromBits(draw.state.cull == Cull::kBack ? 0 : kAllLanes);
  // Swapping two corners undoes a mirror's change of winding.
  const int second = triangles && instance.uniforms.mirrored ? 2 : 1;
  const int third = 3 - second;
  const auto* const vertices = reinterpret_cast<const std::byte*>(list.vertices);

  int count = 0;
  for (int first = 0; first < list.count; first += kLanes) {
    const auto& offsets = list.corner_groups[first / kLanes].offsets;
    Corners corners;
    LoadCorner(
        0, [&](int lane) { return vertices + offsets[0][lane]; }, corners);
    LoadCorner(
        1, [&](int lane) { return vertices + offsets[second][lane]; }, corners);
    LoadCorner(
        2, [&](int lane) { return vertices + offsets[third][lane]; }, corners);

    const Int index = LaneIndex() + first;
    const WideBox box = PixelsNear(corners, reach, limit);
    Mask survives = (index < list.count) & (box.x0 <= box.x1) & (box.y0 <= box.y1);
    if (triangles) {
      const Float area = SignedArea(corners);
      survives &= ((area < 0.F) & keep_front) | ((area > 0.F) & keep_back);
    }

    const Int tiles = (box.x0 >> kTileBits) | (box.y0 >> kTileBits) << 8 |
                      (box.x1 >> kTileBits) << 16 | (box.y1 >> kTileBits) << 24;
    StoreChosen(tiles, survives, &workspace.survivor_tiles[count]);
    count += StoreChosen(index, survives, &workspace.survivors[count]);
  }

  const int32_t first_order = instance.first_order;
  const int32_t draw_index = draw.index;
  for (int i = 0; i < count; ++i) {
    const unsigned group = static_cast<unsigned>(workspace.survivors[i]) / kLanes;
    const unsigned lane = static_cast<unsigned>(workspace.survivors[i]) % kLanes;
    const auto corner = [&](int which) {
      return reinterpret_cast<const ScreenVertex*>(vertices +
                                                   list.corner_groups[group].offsets[which][lane]);
    };
    primitives[i] = {{corner(0), corner(second), corner(third)},
                     first_order + list.mesh_indices[group][lane],
                     draw_index};
  }
  return count;
}

RASTRUM_SIMD_END
