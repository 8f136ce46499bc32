// The frame that Render() would draw, planned but not drawn, for the stages to be run on by hand.
#pragma once

#include <vector>

#include "pipeline/explain.h"
#include "scene/draw_list.h"

namespace rastrum {

class InspectedFrame {
 public:
  InspectedFrame(const PreparedScene& scene, const Camera& camera, const RenderOptions& options);
  InspectedFrame(const InspectedFrame&) = delete;
  InspectedFrame& operator=(const InspectedFrame&) = delete;

  const DrawList& list() const { return list_; }
  const FrameSettings& settings() const { return settings_; }

  // Where a pixel is sampled for colour, from its centre.
  std::vector<glm::dvec2> SampleOffsets() const;
  std::vector<TracedFragment> Trace(glm::ivec2 pixel) const;
  GeometrySurvey Survey(const PrimitiveFilter& choose = {}) const;

 private:
  DrawList list_;
  FrameSettings settings_;
  Framebuffer target_;  // never written, so it takes no memory
  FramePlan plan_;
};

}  // namespace rastrum
