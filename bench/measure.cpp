#include "measure.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "core/parallel.h"
#include "harness/gl_renderer.h"
#include "harness/rastrum_renderer.h"

namespace rastrum::bench {
namespace {

constexpr int kMinRounds = 3;
// The first frame of a turn meets the other side's caches, and perhaps its spinning threads.
constexpr int kFramesPerTurn = 2;

class Stopwatch {
 public:
  double Milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

void TakeTurn(RastrumRenderer& renderer, Timing& best) {
  for (int frame = 0; frame < kFramesPerTurn; ++frame) {
    const PoolStopwatch pool;
    const Stopwatch watch;
    renderer.DrawFrame();
    const double frame_ms = watch.Milliseconds();
    if (frame_ms >= best.frame_ms) continue;
    best.frame_ms = frame_ms;
    best.serial_ms = frame_ms - std::chrono::duration<double, std::milli>(pool.elapsed).count();
  }
}

void TakeTurn(GlRenderer& renderer, PeerTiming& best) {
  for (int frame = 0; frame < kFramesPerTurn; ++frame) {
    const Stopwatch watch;
    renderer.DrawFrame();
    best.finish_ms = std::min(best.finish_ms, watch.Milliseconds());
    renderer.ReadPixels();
    best.frame_ms = std::min(best.frame_ms, watch.Milliseconds());
  }
}

std::unique_ptr<GlRenderer> FastestGlRenderer(const Workload& workload, int width, int height) {
  struct Candidate {
    std::unique_ptr<GlRenderer> renderer;
    PeerTiming best{};
  };
  std::vector<Candidate> candidates;
  for (const GlTuning tuning : Tunings(workload)) {
    candidates.push_back({std::make_unique<GlRenderer>(workload, width, height, tuning)});
  }
  for (int round = 0; round < kMinRounds && candidates.size() > 1; ++round) {
    for (Candidate& candidate : candidates) TakeTurn(*candidate.renderer, candidate.best);
  }
  const auto faster = [](const Candidate& a, const Candidate& b) {
    return a.best.frame_ms < b.best.frame_ms;
  };
  return std::move(std::min_element(candidates.begin(), candidates.end(), faster)->renderer);
}

}  // namespace

Measurement Measure(const Workload& workload, const Method& method, bool with_llvmpipe) {
  const int width = method.scene.width;
  const int height = method.scene.height;
  Measurement result;
  for (const Part& part : workload.parts) {
    result.primitives += part.mesh.primitive_count() * part.instances.size();
  }

  const Stopwatch preparing;
  RastrumRenderer ours(workload, width, height, method.isa);
  result.prepare_ms = preparing.Milliseconds();
  ours.DrawFrame();
  const auto peer = with_llvmpipe ? FastestGlRenderer(workload, width, height) : nullptr;

  PeerTiming peer_timing;
  const Stopwatch running;
  const auto is_done = [&] {
    if (method.rounds) return result.rounds >= *method.rounds;
    return result.rounds >= kMinRounds && running.Milliseconds() >= 1000 * method.seconds;
  };
  for (; !is_done(); ++result.rounds) {
    TakeTurn(ours, result.rastrum);
    if (peer) TakeTurn(*peer, peer_timing);
    if (method.scaling) {
      const ThreadLimit one(1);
      TakeTurn(ours, result.one_thread);
    }
  }

  result.rastrum.picture = ours.pixels();
  if (peer) {
    peer_timing.picture = peer->pixels();
    result.llvmpipe = std::move(peer_timing);
  }
  return result;
}

}  // namespace rastrum::bench
