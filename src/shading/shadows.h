// What shadow maps, ground shadows and ambient occlusion share.
#pragma once

#include <glm/geometric.hpp>
#include <span>

#include "rastrum/shadows.h"

namespace rastrum {

inline glm::dvec3 CentreOf(const ShadowBounds& bounds) { return (bounds.min + bounds.max) / 2.0; }
inline double RadiusOf(const ShadowBounds& bounds) {
  return glm::length(bounds.max - bounds.min) / 2;
}

// World to view, looking along `direction` with any side up.
glm::dmat4 LookAlong(const glm::dvec3& eye, const glm::dvec3& direction);

// The depth of the solid draws from another view. Back faces block light too.
Grid<float> DepthFrom(const View& view, std::span<const Draw> draws, int side);

// A depth buffer as view-space positions: with z from the grid, the pixel (x, y) shows
// ((x, y) * scale + offset) * (z * w_scale + w_offset) + shift_by_z * z + shift.
struct OcclusionInput {
  Grid<float> z;  // with a margin left and right; kNothing where nothing is
  int margin;     // at least kLanes more than the radius
  glm::vec2 scale, offset, shift_by_z, shift;
  float w_scale, w_offset;
  float radius_pixels;

  static constexpr float kNothing = -1e15F;
};

// Each row looks in its own directions, and this many rows together look in all.
inline constexpr int kOcclusionRows = 8;

// `rough` and the output rows have the layout of `input.z`.
RASTRUM_DECLARE_PER_ISA(void EstimateOcclusion(const OcclusionInput& input,
                                               std::span<const glm::ivec2> taps, int y, float* row))
RASTRUM_DECLARE_PER_ISA(void SmoothOcclusion(const OcclusionInput& input, const Grid<float>& rough,
                                             int y, float* row))

}  // namespace rastrum
