// Runs the stages out of their usual loops, to see what an ordinary frame throws away.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "pipeline/plan.h"
#include "rastrum/explain.h"

namespace rastrum {

struct TracedFragment {
  // Without what only the scene knows: names, world space and the texture. Lengths are the draw's.
  ExplainedFragment explained;
  const Draw* draw;
  int instance;  // numbered from 0 through all the draws

  struct TextureCoordinates {
    glm::vec2 uv, ddx, ddy;
  };
  std::array<TextureCoordinates, 2> uv_sets;
};

// A triangle, line or point as the rasterizer gets it.
struct RasterPrimitive {
  int32_t instance;  // numbered from 0 through all the draws
  int32_t index;     // in its mesh
  bool clipped;      // this is a piece of it
  int corner_count;
  std::array<glm::vec3, 3> corners;  // x and y in pixels, and 1 / w
};

// What the geometry stages make of a frame if nothing is skipped as hidden.
struct GeometrySurvey {
  struct Counts {
    uint64_t submitted, in_view, vertices;
    uint64_t cut, clipped_away, after_clipping;
    uint64_t back_faces, assembled;
  };

  Counts counts{};
  Grid<uint32_t> tile_loads;  // how many primitives each tile gets
  // How many primitives that hold no sample start in each pixel, up to 255.
  Grid<uint8_t> without_samples;
  std::vector<RasterPrimitive> chosen;  // in drawing order
};

using PrimitiveFilter = std::function<bool(const RasterPrimitive&)>;

// Both need a frame with colour. The first needs depth too, which puts a sample at the centre, and
// gives the fragments in drawing order. `choose` is called from several threads.
RASTRUM_DECLARE_PER_ISA(std::vector<TracedFragment> TracePixel(const FramePlan& frame,
                                                               glm::ivec2 pixel))
RASTRUM_DECLARE_PER_ISA(GeometrySurvey SurveyGeometry(const FramePlan& frame,
                                                      const PrimitiveFilter& choose))

}  // namespace rastrum
