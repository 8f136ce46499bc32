// The pipeline from above. It is sort-middle (Molnar et al., 1994), in two parallel halves:
//
//   geometry.cpp   for each cluster (cluster.cpp):
//                    cull -> vertex -> clip -> assemble -> bin
//   tile.cpp       for each tile, in cache:
//                    setup -> traverse -> depth -> interpolate -> shade -> blend -> resolve
//
// A cluster that is small on screen is binned whole. Its tile runs vertex, clip and assemble on it,
// and only if it is not hidden.
#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "core/parallel.h"
#include "pipeline/plan.h"
#include "pipeline/workspace.h"
#include "rastrum/pipeline.h"

namespace rastrum {
namespace {

// Past this much binned geometry, the image is drawn a part at a time.
constexpr size_t kBinBudgetBytes = size_t{256} << 20;
// After a huge frame, bins are given back once frames need this much less.
constexpr size_t kMostSpareBinBytes = size_t{64} << 20;
constexpr int kLeastBandRows = 4;  // of tiles

std::vector<GeometryJob> SplitIntoJobs(const FramePlan& frame) {
  constexpr int64_t kJobsPerDraw = 64;
  std::vector<GeometryJob> jobs;
  for (const DrawPlan& draw : frame.draws) {
    const int64_t items = draw.items;
    const int64_t item_size = std::min(draw.primitives_per_instance, kLanes * kClusterPrimitives);
    const int64_t per_job = std::max<int64_t>(
        1, std::clamp<int64_t>(items / kJobsPerDraw, 256 / item_size, 16384 / item_size));
    for (int64_t first = 0; first < items; first += per_job) {
      jobs.push_back({draw.index, first, static_cast<int>(std::min(per_job, items - first))});
    }
  }
  return jobs;
}

class Frame {
 public:
  Frame(const FramePlan& plan, std::vector<std::unique_ptr<Workspace>>& workspaces)
      : plan_(plan), jobs_(SplitIntoJobs(plan)), workspaces_(workspaces) {}

  void Draw(const Box& tiles) {
    if (BinGeometry(tiles)) {
      DrawTiles(tiles);
    } else if (tiles.x1 - tiles.x0 > tiles.y1 - tiles.y0) {
      const int middle = (tiles.x0 + tiles.x1) / 2;
      Draw({tiles.x0, tiles.y0, middle, tiles.y1});
      Draw({middle + 1, tiles.y0, tiles.x1, tiles.y1});
    } else {
      const int middle = (tiles.y0 + tiles.y1) / 2;
      Draw({tiles.x0, tiles.y0, tiles.x1, middle});
      Draw({tiles.x0, middle + 1, tiles.x1, tiles.y1});
    }
  }

 private:
  // Returns false if that would take too much memory. One tile never does: it bins whole clusters.
  bool BinGeometry(const Box& tiles) {
    for (const auto& workspace : workspaces_) workspace->bins.Reset(plan_);
    const auto run_geometry = RASTRUM_FOR_ISA(plan_.isa, RunGeometry);
    // In large units, since threads that add after every small job would wait for each other.
    constexpr size_t kUnit = 1 << 16;
    std::atomic<size_t> used_units = 0;
    const auto within_budget = [&] {
      return used_units <= kBinBudgetBytes / kUnit || tiles.area() == 1;
    };
    // A few huge triangles are one job. Threads that would idle each take a band of the image.
    const auto threads_per_job =
        static_cast<int>(ThreadCount() / std::max<size_t>(jobs_.size(), 1));
    const int rows = tiles.y1 - tiles.y0 + 1;
    const int bands = std::max(1, std::min(rows / kLeastBandRows, threads_per_job));
    ParallelForNeighbors(jobs_.size() * bands, [&](size_t task, int worker) {
      if (!within_budget()) return;
      const size_t job = task / bands;
      const int band = static_cast<int>(task % bands);
      const Box region{tiles.x0, tiles.y0 + rows * band / bands, tiles.x1,
                       tiles.y0 + rows * (band + 1) / bands - 1};
      Workspace& workspace = *workspaces_[worker];
      const size_t before = workspace.bins.used_bytes() / kUnit;
      workspace.bins.BeginJob(job, plan_.draws[jobs_[job].draw]);
      run_geometry(plan_, jobs_[job], region.PixelsOfTiles(), workspace);
      if (const size_t added = workspace.bins.used_bytes() / kUnit - before) used_units += added;
    });
    return within_budget();
  }

  void DrawTiles(const Box& tiles) {
    const auto draw_tile = RASTRUM_FOR_ISA(plan_.isa, DrawTile);
    const int across = tiles.x1 - tiles.x0 + 1;
    ParallelForNeighbors(tiles.area(), [&](size_t tile, int worker) {
      const int x = tiles.x0 + static_cast<int>(tile) % across;
      const int y = tiles.y0 + static_cast<int>(tile) / across;
      Workspace& workspace = *workspaces_[worker];
      workspace.runs.clear();
      for (const auto& binner : workspaces_) {
        for (const Run& run : binner->bins.RunsOf(x, y)) workspace.runs.push_back({0, &run});
      }
      SortRuns(plan_, workspace.runs);
      draw_tile(plan_, x, y, workspace);
    });
  }

  const FramePlan& plan_;
  const std::vector<GeometryJob> jobs_;
  std::vector<std::unique_ptr<Workspace>>& workspaces_;
};

}  // namespace

void DrawFrame(std::span<const Draw> draws, Framebuffer& target, const FrameSettings& settings) {
  const DefaultFloatEnvironment environment;
  FramePlan plan = PlanFrame(draws, target, settings);

  // Taken out while in use, in case a shader draws a frame of its own.
  thread_local std::vector<std::unique_ptr<Workspace>> kept;
  std::vector<std::unique_ptr<Workspace>> workspaces = std::move(kept);
  workspaces.resize(ThreadCount());
  for (auto& workspace : workspaces) {
    if (!workspace) workspace = std::make_unique_for_overwrite<Workspace>();
  }

  Frame(plan, workspaces).Draw(plan.pixels.Tiles());
  ParallelForRanges(plan.draws.size(), 4 * kDrawsPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) plan.draws[i].shader.uniforms.reset();
  });
  for (auto& workspace : workspaces) {
    if (workspace->bins.spare_bytes() > kMostSpareBinBytes) workspace.reset();
  }
  kept = std::move(workspaces);
}

}  // namespace rastrum
