#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "harness/workload.h"
#include "scene/animation_graph.h"

namespace rastrum::bench {

// Draws a workload with Rastrum.
class RastrumRenderer {
 public:
  // Does the work that is needed only once: mip levels and clusters.
  RastrumRenderer(const Workload& workload, int width, int height, std::optional<Isa> isa = {});

  // With the skinning and the shadow map, if the workload has them.
  void DrawFrame();
  const Image& pixels() const { return target_.color; }

 private:
  Workload workload_;
  // The draws that are skinned, and their rest poses.
  std::vector<std::pair<size_t, MeshPart>> skinned_;
  std::vector<Draw> draws_;
  FrameSettings settings_;
  Framebuffer target_;
};

}  // namespace rastrum::bench
