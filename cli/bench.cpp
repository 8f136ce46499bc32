// rastrum bench: how long loading, preparing and each view take.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "commands.h"
#include "input.h"
#include "plan.h"
#include "rastrum/error.h"

namespace rastrum::cli {
namespace {

class Stopwatch {
 public:
  // The time since the last lap.
  double LapMilliseconds() {
    const Clock::time_point start = std::exchange(lap_start_, Clock::now());
    return std::chrono::duration<double, std::milli>(lap_start_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point lap_start_ = Clock::now();
};

}  // namespace

void RunBench(const Arguments& arguments) {
  if (arguments.output == "-") throw Error("--output '-': the times go to standard output");
  Output output = PlanOutput(arguments);
  Stopwatch stopwatch;
  const Scene scene = LoadInput(arguments, output.inputs);
  const RenderOptions options = PlanOptions(arguments);
  const double load_ms = stopwatch.LapMilliseconds();
  const Sequence sequence = PlanSequence(arguments, Prepare(scene, options));
  const double prepare_ms = stopwatch.LapMilliseconds();

  std::vector<double> frame_ms;
  Framebuffer target;
  for (size_t frame = 0; frame < sequence.frame_count(); ++frame) {
    const Sequence::Frame content = sequence.At(frame);
    for (const Camera& camera : content.cameras) {
      double best_ms = std::numeric_limits<double>::infinity();
      stopwatch.LapMilliseconds();
      for (uint64_t run = 0; run < arguments.repeat; ++run) {
        Render(content.scene, camera, options, target);
        best_ms = std::min(best_ms, stopwatch.LapMilliseconds());
      }
      frame_ms.push_back(best_ms);
    }
  }
  if (arguments.output) SaveSequence(sequence, options, output);

  if (arguments.json) {
    fmt::print(R"({{"load_ms": {}, "prepare_ms": {}, "frame_ms": [{}]}})"
               "\n",
               load_ms, prepare_ms, fmt::join(frame_ms, ", "));
  } else {
    fmt::print("load     {:.3f} ms\nprepare  {:.3f} ms\nframe    {:.3f} ms\n", load_ms, prepare_ms,
               fmt::join(frame_ms, ", "));
  }
}

}  // namespace rastrum::cli
