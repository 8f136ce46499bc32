// Stage 4: primitive assembly and face culling.
//
// In: a cluster's screen vertices and indices. Out: in order, the primitives that face the right
// way and whose box holds a sample of the region. Most triangles of a dense mesh end here.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN

int Assemble(const FramePlan& frame, const DrawPlan& draw, const PrimitiveList& list,
             const Box& region, Workspace& workspace, Primitive* primitives, PackedTiles* tiles) {
  const StageScope scope(frame.meter, Stage::kAssemble);
  const Box limit = region.Within(draw.scissor);
  const int corner_count = draw.mesh->corners;
  const int reach = draw.half_width + frame.samples.reach;
  const Mask keep_front = MaskFromBits(draw.state.cull == Cull::kFront ? 0 : kAllLanes);
  const Mask keep_back = MaskFromBits(draw.state.cull == Cull::kBack ? 0 : kAllLanes);
  const VertexHeader* header = list.header;

  int count = 0;
  for (int first = 0; first < list.count; first += kLanes) {
    FetchSome(workspace.upcoming_vertices, 4);
    FetchSome(workspace.upcoming_indices, 2);
    const Indices* indices = list.indices + first;
    const Corners corners = LoadCorners(corner_count, [&](int lane, int corner) {
      return header->At(indices[lane].byte_offsets[corner]);
    });

    const Int index = LaneIndex() + first;
    const WideBox box = PixelsNear(corners, reach, limit);
    Mask survives = (index < list.count) & (box.x0 <= box.x1) & (box.y0 <= box.y1);
    if (corner_count == 3) {
      const Float area = FacingArea(
          corners, AreSmall(corners, 0) ? SignedArea<false>(corners) : SignedArea<true>(corners));
      survives &= ((area > 0.F) & keep_front) | ((area < 0.F) & keep_back);
    }

    if (tiles != nullptr) {
      const Int packed = (box.x0 >> kTileBits) | (box.y0 >> kTileBits) << 8 |
                         (box.x1 >> kTileBits) << 16 | (box.y1 >> kTileBits) << 24;
      StoreChosen(packed, survives, tiles + count);
    }
    count += StoreChosen(index, survives, &workspace.survivors[count]);
  }

  FetchSome(workspace.upcoming_vertices, workspace.upcoming_vertices.lines);
  const Indices* indices = list.indices;
  for (int i = 0; i < count; ++i) primitives[i] = {header, indices[workspace.survivors[i]]};
  return count;
}

RASTRUM_SIMD_END
