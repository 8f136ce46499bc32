// Counts come from a survey of the geometry, and times from real frames with a meter attached.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <numeric>

#include "pipeline/stage_meter.h"
#include "rastrum/explain.h"
#include "rastrum/threads.h"
#include "scene/inspected_frame.h"

namespace rastrum {
namespace {

// The first frame finds the caches cold.
constexpr int kTimedFrames = 3;
constexpr double kNever = std::numeric_limits<double>::infinity();

double BestRenderSeconds(const PreparedScene& scene, const Camera& camera, RenderOptions options) {
  options.on_warning = nullptr;
  Framebuffer target;
  double best = kNever;
  for (int i = 0; i < kTimedFrames; ++i) {
    const auto start = std::chrono::steady_clock::now();
    Render(scene, camera, options, target);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count());
  }
  return best;
}

}  // namespace

FrameStatistics MeasureFrame(const PreparedScene& scene, const Camera& camera,
                             const RenderOptions& options) {
  const InspectedFrame frame(scene, camera, options);
  std::array<double, kStageCount> seconds{};
  seconds.fill(kNever);
  uint64_t shaded = 0;
  Framebuffer target{.color = Image(options.width, options.height)};
  for (int i = 0; i < kTimedFrames; ++i) {
    const StageMeter meter;
    DrawFrame(frame.list().draws, target, frame.settings());
    for (size_t stage = 0; stage < kStageCount; ++stage) {
      seconds[stage] = std::min(seconds[stage], meter.seconds()[stage]);
    }
    shaded = meter.shaded_primitives();
  }

  const GeometrySurvey survey = frame.Survey();
  const GeometrySurvey::Counts& counts = survey.counts;
  const std::span<const uint32_t> loads = survey.tile_loads.values();
  FrameStatistics statistics{.seconds = BestRenderSeconds(scene, camera, options),
                             .threads = ThreadCount()};
  uint64_t entering = counts.submitted;
  const auto add = [&](Stage stage, const char* name, uint64_t leaving, std::string note) {
    statistics.stages.push_back({name, std::exchange(entering, leaving), leaving,
                                 seconds[static_cast<size_t>(stage)], std::move(note)});
  };
  add(Stage::kCull, "cull", counts.in_view,
      fmt::format("{} in clusters that are out of view", counts.submitted - counts.in_view));
  add(Stage::kVertex, "vertex", counts.in_view,
      fmt::format("{} vertices, each cluster's rounded up to a multiple of {}", counts.vertices,
                  kLanes));
  add(Stage::kClip, "clip", counts.after_clipping,
      fmt::format("{} cut into pieces, {} clipped away", counts.cut, counts.clipped_away));
  add(Stage::kAssemble, "assemble", counts.assembled,
      fmt::format("{} face away, {} hold no sample of the picture", counts.back_faces,
                  counts.after_clipping - counts.back_faces - counts.assembled));
  add(Stage::kBin, "bin", counts.assembled,
      fmt::format("{} entries in {} tiles, up to {} in one",
                  std::accumulate(loads.begin(), loads.end(), uint64_t{0}), loads.size(),
                  std::ranges::max(loads)));
  add(Stage::kRasterize, "rasterize", shaded, "set-up, coverage and the depth test");
  add(Stage::kShade, "shade", shaded, "interpolation, the fragment shader and blending");
  add(Stage::kResolve, "resolve", shaded,
      fmt::format("{} x {} pixels of {} sample{}", options.width, options.height, options.samples,
                  options.samples == 1 ? "" : "s"));
  return statistics;
}

}  // namespace rastrum
