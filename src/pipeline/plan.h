// What the stages need to know about a frame, checked and worked out once before they start.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/cluster.h"
#include "pipeline/screen.h"
#include "pipeline/stage_meter.h"
#include "rastrum/pipeline.h"

namespace rastrum {

inline constexpr size_t kDrawsPerTask = 8;

// A draw's place among the others.
struct DrawTurn {
  int index;  // in FramePlan::draws; -1 if it can draw nothing
  // Consecutive any_order draws share a phase, and may be mixed.
  int phase;
  // Consecutive draws that blend in the same way share this, and are shaded or sorted together.
  int blend_group;
  int32_t first_order;
  int32_t primitives_per_instance;
  int32_t first_instance;
};

struct DrawPlan : DrawTurn {
  int64_t items;  // of geometry: each is sixteen clusters of one instance
  const Draw* draw;
  const ClusteredMesh* mesh;
  DrawState state;
  DrawUniforms uniforms;
  BoundShader shader;
  glm::dmat4 clip_to_raster;
  glm::dmat4 world_to_raster;
  Box scissor;  // within the viewport and the image

  int quads;       // of interpolated values at each vertex; 0 if nothing is shaded
  int half_width;  // of points and lines, in subpixels
  bool blends;
  bool uses_depth;   // to test, to write or to sort
  bool has_alpha;    // the shader gives one
  bool keeps_alpha;  // and it goes into the picture
  // The closest fragment wins and nothing is blended, so primitives may be drawn in any order.
  bool any_order;
};

// Where a pixel is sampled.
struct SamplePattern {
  int count;        // of samples that have depth
  int color_count;  // the first of them have colour
  int centre;       // the sample at the pixel's centre, if an output needs it
  std::array<glm::ivec2, kMaxSamples> offsets;  // from the centre, in sixteenths of a pixel
  int reach;                                    // the largest offset, in subpixels
};

struct FramePlan {
  BulkVector<DrawPlan> draws;  // those that can draw something
  Framebuffer* target;
  std::optional<Color> clear;
  Encoding encoding;
  Isa isa;
  SamplePattern samples;
  Box pixels;
  Box guard_band;  // in pixels
  int most_quads;
  bool needs_visibility;  // for several samples, or for outputs other than colour
  StageMeter* meter;      // null unless the frame is being timed
};

// Throws if the draws, the target or the settings make no sense.
FramePlan PlanFrame(std::span<const Draw> draws, Framebuffer& target,
                    const FrameSettings& settings);

struct InstancePlan {
  InstanceUniforms uniforms;
  // From what the vertex stage gives: object space, or clip space if the shader moves vertices.
  glm::mat4 to_raster;
};

InstancePlan PlanInstance(const DrawPlan& draw, int instance);

}  // namespace rastrum
