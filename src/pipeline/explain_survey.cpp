// The geometry stages over a whole frame, counting what each lets through.
//
// A real frame hands a small cluster to each of its tiles, which may skip it as hidden, so counts
// taken there would depend on the tiling. Here every cluster in view meets each stage once.
#include <algorithm>
#include <bit>
#include <bitset>
#include <memory>
#include <tuple>

#include "core/parallel.h"
#include "pipeline/explain_clusters.h"

RASTRUM_SIMD_BEGIN
namespace {

// One thread's share of the survey.
class Surveyor {
 public:
  Surveyor(const FramePlan& frame, const PrimitiveFilter& choose) : frame_(frame), choose_(choose) {
    const Box tiles = frame.pixels.Tiles();
    result_.tile_loads = {tiles.x1 + 1, tiles.y1 + 1};
    result_.without_samples = {frame.pixels.x1 + 1, frame.pixels.y1 + 1};
    workspace_->bins.Reset(frame_);
  }

  void Survey(const DrawPlan& draw, int64_t first_item, int64_t end_item) {
    const DrawPlan unculled = WithoutCulling(draw);
    workspace_->bins.BeginJob(0, draw);
    for (int64_t item = first_item; item < end_item; ++item) {
      ForEachClusterIn(frame_.pixels, draw, item, [&](const InstancePlan& instance, int cluster) {
        SurveyCluster(draw, unculled, instance, cluster);
      });
    }
    workspace_->bins.CloseRuns({frame_.pixels, 1});
    if (workspace_->bins.used_bytes() > kBinBytes) EmptyBins();
  }

  void AddTo(GeometrySurvey& total) {
    EmptyBins();
    using Counts = GeometrySurvey::Counts;
    for (uint64_t Counts::*count :
         {&Counts::in_view, &Counts::vertices, &Counts::cut, &Counts::clipped_away,
          &Counts::after_clipping, &Counts::back_faces, &Counts::assembled}) {
      total.counts.*count += result_.counts.*count;
    }
    AddGrid(result_.tile_loads, total.tile_loads);
    AddGrid(result_.without_samples, total.without_samples);
    total.chosen.insert(total.chosen.end(), result_.chosen.begin(), result_.chosen.end());
  }

 private:
  static constexpr size_t kBinBytes = size_t{8} << 20;

  template <class T>
  static void AddSaturating(uint64_t more, T& sum) {
    sum = static_cast<T>(std::min<uint64_t>(sum + more, std::numeric_limits<T>::max()));
  }

  template <class T>
  static void AddGrid(const Grid<T>& part, Grid<T>& total) {
    if (total.empty()) total = {part.width(), part.height()};
    for (size_t i = 0; i < part.values().size(); ++i) {
      AddSaturating(part.values()[i], total.values()[i]);
    }
  }

  void SurveyCluster(const DrawPlan& draw, const DrawPlan& unculled, const InstancePlan& instance,
                     int cluster) {
    GeometrySurvey::Counts& counts = result_.counts;
    Workspace& workspace = *workspace_;
    vertices_.Reset();
    const PrimitiveList list =
        ProjectCluster(frame_, draw, instance, cluster, workspace, vertices_);
    const Cluster& source = draw.mesh->clusters[cluster];
    counts.in_view += source.primitives;
    counts.vertices += uint64_t{source.vertex_groups} * kLanes;
    counts.after_clipping += list.count;

    Primitive* assembled = workspace.assembled.data();
    const int sampled = Assemble(frame_, unculled, list, frame_.pixels, workspace, assembled);
    std::bitset<kClusterPrimitives> kept;
    std::bitset<kClusterPrimitives> cut;
    for (int i = 0, survivor = 0; i < list.count; ++i) {
      const Primitive piece{list.header, list.indices[i]};
      kept[piece.indices.in_cluster] = true;
      cut[piece.indices.in_cluster] = WasClipped(piece, draw);
      if (survivor < sampled && workspace.survivors[survivor] == i) {
        ++survivor;
      } else {
        MarkWithoutSamples(*piece.Corner(0));
      }
    }
    counts.cut += cut.count();
    counts.clipped_away += source.primitives - kept.count();

    PackedTiles* tiles = workspace.survivor_tiles.data();
    const int count = Assemble(frame_, draw, list, frame_.pixels, workspace, assembled, tiles);
    counts.back_faces += sampled - count;
    counts.assembled += count;
    const std::span<const Primitive> pieces(assembled, count);
    workspace.bins.AddPrimitives(pieces, tiles);
    if (!choose_) return;
    for (const Primitive& piece : pieces) Offer(piece, draw);
  }

  void MarkWithoutSamples(const ScreenVertex& corner) {
    const int x = corner.x >> kSubpixelBits;
    const int y = corner.y >> kSubpixelBits;
    if (frame_.pixels.Within({x, y, x, y}).empty()) return;
    AddSaturating(1, result_.without_samples(x, y));
  }

  void Offer(const Primitive& piece, const DrawPlan& draw) {
    RasterPrimitive offered{draw.first_instance + piece.header->instance,
                            draw.mesh->MeshIndexOf(piece),
                            WasClipped(piece, draw),
                            draw.mesh->corners,
                            {}};
    for (int i = 0; i < 3; ++i) {
      const ScreenVertex* corner = piece.Corner(i);
      const auto first_quad =
          std::bit_cast<std::array<float, 4>>(corner[std::abs(corner->signed_stride)]);
      offered.corners[i] = glm::vec3(PixelPosition(*corner), first_quad[0]);
    }
    if (choose_(offered)) result_.chosen.push_back(offered);
  }

  void EmptyBins() {
    Grid<uint32_t>& loads = result_.tile_loads;
    for (int y = 0; y < loads.height(); ++y) {
      for (int x = 0; x < loads.width(); ++x) {
        for (const Run& run : workspace_->bins.RunsOf(x, y)) AddSaturating(run.count, loads(x, y));
      }
    }
    workspace_->bins.Reset(frame_);
  }

  const FramePlan& frame_;
  const PrimitiveFilter& choose_;
  const std::unique_ptr<Workspace> workspace_ = std::make_unique_for_overwrite<Workspace>();
  Arena vertices_;
  GeometrySurvey result_;
};

}  // namespace

GeometrySurvey SurveyGeometry(const FramePlan& frame, const PrimitiveFilter& choose) {
  constexpr int64_t kItemsPerJob = 16;
  GeometrySurvey survey;
  std::vector<GeometryJob> jobs;
  for (const DrawPlan& draw : frame.draws) {
    for (const Cluster& cluster : draw.mesh->clusters) {
      survey.counts.submitted += cluster.primitives * draw.draw->instances.size();
    }
    for (int64_t first = 0; first < draw.items; first += kItemsPerJob) {
      jobs.push_back(
          {draw.index, first, static_cast<int>(std::min(kItemsPerJob, draw.items - first))});
    }
  }

  std::vector<std::unique_ptr<Surveyor>> surveyors(ThreadCount());
  surveyors[0] = std::make_unique<Surveyor>(frame, choose);
  ParallelFor(jobs.size(), [&](size_t index, int worker) {
    if (!surveyors[worker]) surveyors[worker] = std::make_unique<Surveyor>(frame, choose);
    const GeometryJob& job = jobs[index];
    surveyors[worker]->Survey(frame.draws[job.draw], job.first_item, job.first_item + job.items);
  });
  for (const auto& surveyor : surveyors) {
    if (surveyor) surveyor->AddTo(survey);
  }

  // The pieces of one primitive come from one thread, so their order is fixed too.
  std::stable_sort(survey.chosen.begin(), survey.chosen.end(),
                   [](const RasterPrimitive& a, const RasterPrimitive& b) {
                     return std::tie(a.instance, a.index) < std::tie(b.instance, b.index);
                   });
  return survey;
}

RASTRUM_SIMD_END
