#pragma once

#include <optional>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

// Draws a workload with Rastrum.
class RastrumRenderer {
 public:
  // Does the work that is needed only once: mip levels and clusters.
  RastrumRenderer(const Workload& workload, int width, int height, std::optional<Isa> isa = {});

  void DrawFrame();
  const Image& pixels() const { return target_.color; }

 private:
  std::vector<Draw> draws_;
  FrameSettings settings_;
  Framebuffer target_;
};

}  // namespace rastrum::bench
