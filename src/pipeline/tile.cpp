// The second half of a frame: from one tile's bins to its pixels.
#include <algorithm>

#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// The table is emptied before it, or the vertices that it points to, outgrow these.
constexpr int kSlotBudget = 16384;
constexpr size_t kVertexBudgetBytes = size_t{8} << 20;
// With no more opaque primitives than this in a tile, finding what is hidden would not pay.
constexpr int kMostDirectPrimitives = 2;

// For draws that are shaded as they come. Leaves the stamps where some sample passes, with the
// pixels of each sample in tile.by_sample.
void FindPassingStamps(const DrawPlan& draw, DepthPass pass, StampList& list, Tile& tile) {
  const int samples = tile.frame->samples.count;
  for (int sample = 0; sample < samples; ++sample) {
    TestCoverage(draw, list, sample, EmptyStamps::kKeep, tile.setup, tile.by_sample[sample]);
    TestDepth(draw, pass, tile.by_sample[sample], sample, tile);
  }
  int kept = 0;
  for (int first = 0; first < list.count; first += kLanes) {
    Int any_sample = 0;
    for (int sample = 0; sample < samples; ++sample) {
      any_sample = any_sample | LoadInt(tile.by_sample[sample].bits(first));
    }
    const Mask keep = HasPixels(any_sample) & (LaneIndex() < list.count - first);
    for (int sample = 0; samples > 1 && sample < samples; ++sample) {
      StampList& own = tile.by_sample[sample];
      StoreChosen(LoadInt(own.bits(first)), keep, own.bits(kept));
    }
    kept += StoreChosen(any_sample, keep, list.bits(kept));
  }
  list.count = kept;
}

void DrawStamps(const DrawPlan& draw, StampList& list, Tile& tile) {
  if (list.count == 0) return;
  if (draw.state.alpha_cutoff) {
    FindPassingStamps(draw, DepthPass::kTestOnly, list, tile);
    TestAlpha(draw, list, tile);
  }
  const bool has_color = !tile.frame->target->color.empty();
  const bool sorted = draw.state.blend == Blend::kSorted;
  if (tile.is_direct || (draw.blends && !sorted)) {
    FindPassingStamps(draw, DepthPass::kTestAndWrite, list, tile);
    if (has_color) ShadeAndBlend(draw, list, tile);
    return;
  }

  const SamplePattern& samples = tile.frame->samples;
  for (int sample = 0; sample < (sorted ? samples.color_count : samples.count); ++sample) {
    StampList& covered = tile.by_sample[0];
    TestCoverage(draw, list, sample, EmptyStamps::kDrop, tile.setup, covered);
    if (draw.any_order) {
      KeepClosest(covered, sample, tile);
      continue;
    }
    TestDepth(draw, DepthPass::kTestAndWrite, covered, sample, tile);
    if (sorted && has_color) InsertIntoLayers(covered, sample, tile);
  }
}

void RasterizeGroup(int first_slot, Tile& tile) {
  const DrawPlan& draw = tile.frame->draws[tile.DrawOf(first_slot)];
  SetUp(draw, first_slot, tile.groups[first_slot / kLanes].size, tile);
  for (LaneBits left = tile.setup.live; left != 0;) {
    left = Traverse(draw, left, tile);
    DrawStamps(draw, tile.partial, tile);
    DrawStamps(draw, tile.whole, tile);
  }
}

// Primitives wait in the table until they fill the lanes.
void RasterizeFullGroups(const DrawPlan& draw, Tile& tile) {
  for (; tile.count - tile.rasterized >= kLanes; tile.rasterized += kLanes) {
    tile.groups[tile.rasterized / kLanes] = {draw.index, kLanes};
    RasterizeGroup(tile.rasterized, tile);
  }
}

void RasterizeRest(Tile& tile) {
  const int waiting = tile.count - tile.rasterized;
  if (waiting == 0) return;
  std::fill_n(&tile.primitives[tile.count], kLanes - waiting, tile.primitives[tile.count - 1]);
  tile.groups[tile.rasterized / kLanes] = {tile.primitives[tile.rasterized].header->draw, waiting};
  RasterizeGroup(tile.rasterized, tile);
  tile.count = tile.rasterized += kLanes;
}

// Shades what the table holds from draws that are blended in this way.
void FinishColors(Blend blend, Tile& tile) {
  RasterizeRest(tile);
  if (blend == Blend::kOff && !tile.is_direct) {
    ShadeVisible(tile.visibility.data(), tile);
    tile.shaded = tile.count;
    return;
  }
  while (blend == Blend::kSorted && BlendLayers(tile)) {
    for (int slot = tile.shaded; slot < tile.count; slot += kLanes) RasterizeGroup(slot, tile);
  }
  // No sample points to a primitive that was blended or shaded as it came.
  tile.count = tile.rasterized = tile.shaded;
}

void EmptyTable(const DrawPlan& draw, Tile& tile) {
  FinishColors(draw.state.blend, tile);
  for (int sample = 0; !tile.is_direct && sample < tile.frame->samples.count; ++sample) {
    for (Visibility& block : tile.visibility[sample]) {
      for (int32_t& slot : block.slot) slot = RetiredSlot(tile.OrderOf(slot));
    }
  }
  tile.shaded = tile.rasterized = tile.count = 0;
  tile.vertices.Reset();
}

// For a cluster's worth of primitives. Sorted ones must all be there at once.
void MakeRoomInTable(const DrawPlan& draw, Tile& tile) {
  if (draw.state.blend != Blend::kSorted &&
      (tile.count > kSlotBudget || tile.vertices.used_bytes() > kVertexBudgetBytes)) {
    EmptyTable(draw, tile);
  }
  const size_t needed = tile.count + kMaxClippedPrimitives + kLanes;
  if (tile.primitives.size() < needed) {
    tile.primitives.resize(2 * needed);
    tile.visible_slots.resize(2 * needed);
    tile.weights.resize(2 * needed / kLanes);
    tile.groups.resize(2 * needed / kLanes);
    tile.is_visible.resize(2 * needed);
  }
  tile.planes.resize(std::max(tile.planes.size(), tile.primitives.size() * tile.frame->most_quads));
}

bool IsSkipped(const Run& run, const Tile& tile) {
  return tile.frame->draws[run.draw].any_order && IsHidden(run.footprint, tile);
}

void PrefetchRun(const Run& run, const FramePlan& frame, Workspace& workspace) {
  if (run.primitives == nullptr) {
    return AnnounceCluster(*frame.draws[run.draw].mesh, run.cluster, workspace);
  }
  for (const Primitive& primitive :
       std::span(run.primitives, std::min(run.count, kClusterPrimitives))) {
    for (const ScreenVertex* corner : {primitive.Corner(0), primitive.Corner(2)}) {
      Prefetch(corner);
      Prefetch(corner + primitive.header->count);
    }
  }
}

void DrawRun(const Run& run, const DrawPlan& draw, Workspace& workspace) {
  Tile& tile = workspace.tile;
  if (run.primitives == nullptr) {
    MakeRoomInTable(draw, tile);
    const PrimitiveList list =
        ProjectCluster(*tile.frame, draw, *run.instance, run.cluster, workspace, tile.vertices);
    tile.count +=
        Assemble(*tile.frame, draw, list, tile.pixels, workspace, &tile.primitives[tile.count]);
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
  tile.partial.whole = false;
  tile.whole.whole = true;
  tile.layers.count = 0;
  tile.layers.overflowed = tile.layers.resumed = false;
  // A shader may have thrown while these were in use.
  for (const int draw : tile.draws_with_patches) tile.patches_of_draw[draw].clear();
  tile.draws_with_patches.clear();

  bool blends = false;
  bool needs_visibility = frame.needs_visibility;
  int64_t opaque = 0;
  for (const SortedRun& sorted : runs) {
    const DrawPlan& draw = frame.draws[sorted.run->draw];
    blends |= draw.blends;
    needs_visibility |= draw.uses_depth;
    if (sorted.run->primitives == nullptr) Prefetch(&draw.mesh->clusters[sorted.run->cluster]);
    Prefetch(sorted.run->primitives,
             sizeof(Primitive) * std::min(sorted.run->count, kClusterPrimitives));
    if (!draw.blends)
      opaque += sorted.run->primitives != nullptr ? sorted.run->count : kClusterPrimitives;
  }
  tile.is_direct = !needs_visibility && opaque <= (blends ? 0 : kMostDirectPrimitives);
  if (!tile.is_direct) ClearVisibility(tile);
  BeginColor(blends, tile);
}

}  // namespace

void DrawTile(const FramePlan& frame, int tile_x, int tile_y, Workspace& workspace) {
  Tile& tile = workspace.tile;
  tile.frame = &frame;
  tile.pixels = Box{tile_x, tile_y, tile_x, tile_y}.PixelsOfTiles().Within(frame.pixels);
  const StageScope scope(frame.meter, workspace.runs.empty() ? Stage::kResolve : Stage::kRasterize);
  if (workspace.runs.empty()) return ResolveEmpty(tile);

  BeginTile(workspace.runs, tile);
  const std::span<const SortedRun> runs = workspace.runs;
  const DrawPlan* draw = &frame.draws[runs.front().run->draw];
  for (size_t i = 0, following = 0; i < runs.size(); i = following) {
    const Run& run = *runs[i].run;
    const DrawPlan& next = frame.draws[run.draw];
    following = i + 1;
    if (IsSkipped(run, tile)) continue;

    // Look ahead, so that the next run's data is on its way while this one is drawn.
    while (following < runs.size() && frame.draws[runs[following].run->draw].phase == next.phase &&
           IsSkipped(*runs[following].run, tile)) {
      ++following;
    }
    if (following < runs.size()) PrefetchRun(*runs[following].run, frame, workspace);

    if (&next != draw) RasterizeRest(tile);
    if (next.blend_group != draw->blend_group) FinishColors(draw->state.blend, tile);
    draw = &next;
    DrawRun(run, next, workspace);
  }
  tile.color.is_last_pass = true;
  FinishColors(draw->state.blend, tile);
  const StageScope resolving(frame.meter, Stage::kResolve);
  ResolveColor(tile);
  ResolveDepthAndIds(tile);
}

RASTRUM_SIMD_END
