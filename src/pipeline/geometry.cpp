// The first half of a frame: from clusters to bins.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// A cluster over no more tiles than this is binned whole. Each of them then transforms it again,
// which costs less than sending its primitives through memory, and nothing if it is hidden.
constexpr int kMostTilesForWholeCluster = 4;
// A cluster over no more tiles than this gets runs of its own, which can be skipped if hidden.
constexpr int kMostTilesForOwnRuns = 16;

bool IsBinnedWhole(const Footprint& footprint) {
  return footprint.pixels.Tiles().area() <= kMostTilesForWholeCluster;
}

void BinCluster(const FramePlan& frame, const DrawPlan& draw, const InstancePlan& instance,
                int cluster, const Footprint& footprint, const Footprint& anywhere,
                Workspace& workspace) {
  Bins& bins = workspace.bins;
  if (IsBinnedWhole(footprint)) {
    if (!draw.any_order) bins.CloseRuns(anywhere);
    bins.AddCluster(instance, cluster, footprint);
    return;
  }

  const PrimitiveList list =
      ProjectCluster(frame, draw, instance, cluster, workspace, bins.arena());
  const int count = Assemble(frame, draw, list, anywhere.pixels, workspace,
                             workspace.assembled.data(), workspace.survivor_tiles.data());
  const bool own_runs = draw.any_order && footprint.pixels.Tiles().area() <= kMostTilesForOwnRuns;
  if (own_runs) bins.CloseRuns(anywhere);
  bins.AddPrimitives(std::span(workspace.assembled).first(count), workspace.survivor_tiles.data());
  if (own_runs) bins.CloseRuns(footprint);
}

}  // namespace

void RunGeometry(const FramePlan& frame, const GeometryJob& job, const Box& region,
                 Workspace& workspace) {
  const DrawPlan& draw = frame.draws[job.draw];
  const auto groups = static_cast<int64_t>(draw.mesh->bounds.size());
  const Footprint anywhere{region, 1};
  InstancePlan planned{};
  const InstancePlan* kept = nullptr;
  for (int64_t item = job.first_item; item < job.first_item + job.items; ++item) {
    const auto group = static_cast<int>(item % groups);
    if (item == job.first_item || group == 0) {
      planned = PlanInstance(draw, static_cast<int>(item / groups));
      kept = nullptr;
    }

    ClusterFootprints footprints;
    {
      const StageScope scope(frame.meter, Stage::kCull);
      CullClusters(draw, planned.to_raster, group, region, footprints);
    }
    for (LaneBits visible = footprints.visible; visible != 0;) {
      if (kept == nullptr)
        kept = new (workspace.bins.arena().Allocate<InstancePlan>()) auto(planned);
      const int lane = TakeLane(visible);
      if (visible != 0 && !IsBinnedWhole(footprints[std::countr_zero(visible)])) {
        AnnounceCluster(*draw.mesh, group * kLanes + std::countr_zero(visible), workspace);
      }
      BinCluster(frame, draw, *kept, group * kLanes + lane, footprints[lane], anywhere, workspace);
    }
  }
  workspace.bins.CloseRuns(anywhere);
}

RASTRUM_SIMD_END
