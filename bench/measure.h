// Times one workload.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include "harness/workload.h"

namespace rastrum::bench {

struct Method {
  WorkloadOptions scene{};
  Isa isa{};
  int samples = 1;
  // Rounds go on for this long, unless their number is given.
  double seconds = 1;
  std::optional<int> rounds{};
  bool scaling = false;  // whether Rastrum takes turns on one thread too
};

// Frame times are the best of all rounds.
struct Timing {
  double frame_ms = std::numeric_limits<double>::infinity();
  double serial_ms = 0;  // of that frame, outside the parallel loops
  Image picture{};
};

struct PeerTiming : Timing {
  double finish_ms = std::numeric_limits<double>::infinity();  // before glReadPixels
};

struct Measurement {
  size_t primitives = 0;
  int rounds = 0;
  double prepare_ms = 0;
  Timing rastrum{};
  Timing one_thread{};
  std::optional<PeerTiming> llvmpipe{};
};

// `with_llvmpipe` needs a GlContext.
Measurement Measure(const Workload& workload, const Method& method, bool with_llvmpipe);

}  // namespace rastrum::bench
