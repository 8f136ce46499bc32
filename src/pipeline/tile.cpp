// The second half of a frame: from one tile's bins to its pixels.
#include <algorithm>

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// The table is emptied before the vertices that it points to outgrow this.
constexpr size_t kVertexBudgetBytes = size_t{8} << 20;

void DrawStamps(const DrawPlan& draw, StampList& list, Tile& tile) {
  if (list.count == 0) return;
  if (draw.state.alpha_cutoff) {
    TestDepth(draw, DepthPass::kTestOnly, list, tile);
    TestAlpha(draw, list, tile);
  }
  if (draw.any_order) {
    KeepClosest(draw, list, tile);
    return;
  }
  TestDepth(draw, DepthPass::kTestAndWrite, list, tile);
  if (draw.blends && !tile.frame->target->color.empty()) ShadeAndBlend(draw, list, tile);
}

void RasterizeGroup(const DrawPlan& draw, int count, Tile& tile) {
  SetUp(draw, tile.rasterized, count, tile);
  for (LaneBits left = tile.setup.live; left != 0;) {
    left = Traverse(draw, left, tile);
    DrawStamps(draw, tile.partial, tile);
    DrawStamps(draw, tile.whole, tile);
  }
  tile.rasterized += kLanes;
}

// Primitives wait in the table until they fill the lanes.
void RasterizeFullGroups(const DrawPlan& draw, Tile& tile) {
  while (tile.count - tile.rasterized >= kLanes) RasterizeGroup(draw, kLanes, tile);
}

void RasterizeRest(const DrawPlan& draw, Tile& tile) {
  const int waiting = tile.count - tile.rasterized;
  if (waiting > 0) {
    std::fill_n(&tile.primitives[tile.count], kLanes - waiting, tile.primitives[tile.count - 1]);
    tile.count = tile.rasterized + kLanes;
    RasterizeGroup(draw, waiting, tile);
  }
  // No sample points to a blended primitive.
  if (draw.blends) tile.count = tile.rasterized = tile.shaded;
}

void MakeRoomInTable(const DrawPlan& draw, Tile& tile) {
  if (tile.count + kMaxClippedPrimitives + kLanes <= kMaxSlots &&
      tile.vertices.used_bytes() <= kVertexBudgetBytes) {
    return;
  }
  RasterizeRest(draw, tile);
  ShadeVisible(tile);
  for (int sample = 0; sample < tile.frame->samples.count; ++sample) {
    for (Visibility& block : tile.visibility[sample]) {
      for (int32_t& slot : block.slot) slot = RetiredSlot(tile.OrderOf(slot));
    }
  }
  tile.shaded = tile.rasterized = tile.count = 0;
  tile.vertices.Reset();
}

void DrawRun(const Run& run, const DrawPlan& draw, Workspace& workspace) {
  Tile& tile = workspace.tile;
  if (draw.any_order && IsHidden(run.footprint, tile)) return;

  if (run.primitives == nullptr) {
    MakeRoomInTable(draw, tile);
    const PrimitiveList list =
        ProjectCluster(*tile.frame, draw, *run.instance, run.cluster, workspace, tile.vertices);
    tile.count += Assemble(*tile.frame, draw, *run.instance, list, tile.pixels, workspace,
                           &tile.primitives[tile.count]);
    RasterizeFullGroups(draw, tile);
  }
  for (int first = 0; first < run.count; first += kMaxClippedPrimitives) {
    MakeRoomInTable(draw, tile);
    const int count = std::min(run.count - first, kMaxClippedPrimitives);
    std::copy_n(run.primitives + first, count, &tile.primitives[tile.count]);
    tile.count += count;
    RasterizeFullGroups(draw, tile);
  }
}

void BeginTile(std::span<const SortedRun> runs, Tile& tile) {
  const FramePlan& frame = *tile.frame;
  tile.shaded = tile.rasterized = tile.count = 0;
  tile.vertices.Reset();
  tile.planes.resize(std::max(tile.planes.size(), size_t{kMaxSlots} * frame.most_quads));
  tile.partial.whole = false;
  tile.whole.whole = true;
  ClearVisibility(tile);
  bool blends = false;
  for (const SortedRun& sorted : runs) blends |= frame.draws[sorted.run->draw].blends;
  BeginColor(blends, tile);
}

}  // namespace

void DrawTile(const FramePlan& frame, int tile_x, int tile_y, Workspace& workspace) {
  Tile& tile = workspace.tile;
  tile.frame = &frame;
  tile.pixels = Box{tile_x, tile_y, tile_x, tile_y}.PixelsOfTiles().Within(frame.pixels);
  if (workspace.runs.empty()) return ResolveEmpty(tile);

  BeginTile(workspace.runs, tile);
  const DrawPlan* draw = &frame.draws[workspace.runs.front().run->draw];
  for (const SortedRun& sorted : workspace.runs) {
    if (sorted.run->draw != draw->index) {
      RasterizeRest(*draw, tile);
      draw = &frame.draws[sorted.run->draw];
      if (draw->blends) ShadeVisible(tile);
    }
    DrawRun(*sorted.run, *draw, workspace);
  }
  RasterizeRest(*draw, tile);
  ShadeVisible(tile);
  ResolveColor(tile);
  ResolveDepthAndIds(tile);
}

RASTRUM_SIMD_END
