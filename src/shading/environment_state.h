// An environment as shaders read it.
//
// Glossy light is a table: the sphere is unfolded into a square as an octahedron, with +Z in the
// middle, once for each of six roughnesses. Matte light is a quadratic in the normal (Ramamoorthi
// and Hanrahan, 2001) plus one main light, which is too sharp for a quadratic and can be shadowed.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <span>
#include <vector>

#include "rastrum/environment.h"
#include "rastrum/isa.h"
#include "rastrum/shader_batch.h"

namespace rastrum {

// Level k is for roughness k / kRoughnessSteps.
inline constexpr int kRoughnessSteps = 5;

// Radiance in 15 bits: the top of the float radiance / unit + kDarkest. That is nearly a logarithm,
// and is interpolated as it stands.
struct PackedRadiance {
  static constexpr float kDarkest = 0x1p-12F;
  static constexpr int32_t kDarkestBits = 0x39800000;
  static constexpr int kDroppedBits = 13;
};

// What a white matte surface with the unit normal n sends out: n.(squares * n) + n.linear.
struct MatteLight {
  glm::mat3 squares{0};
  glm::vec3 linear{0};
};

struct MainLight {
  glm::vec3 direction{0, 1, 0};
  glm::vec3 strength{0};  // what a white matte surface that faces it sends out
  float softness = 1;     // about the sine of its angular radius
};

struct Environment::State {
  // All that one look-up needs of a channel: the four corners of a cell, each with this level in
  // its low half and the next rougher one in its high half.
  using Cell = std::array<int32_t, 4>;

  FloatImage panorama;
  int channels = 3;  // 1 if it is grey
  float unit = 1;
  std::array<int32_t, kLanes> side{};  // of each level, in cells
  std::array<int32_t, kLanes> first_cell{};
  BulkVector<Cell> cells;  // a cell's channels are neighbours
  std::array<MatteLight, 3> matte;
  MainLight main;
};

// How finely one level is filtered. Each side divides the one before.
struct LevelDetail {
  int side;
  int panorama_width;  // of the reduced copy that it is made from
};
using EnvironmentDetail = std::array<LevelDetail, kRoughnessSteps + 1>;

Environment::State FilterEnvironment(FloatImage panorama, const EnvironmentDetail& detail);
FloatImage StudioPanorama();

// The direction at the centre of each pixel of a panorama, row by row.
std::vector<glm::vec3> PanoramaDirections(int width, int height);

// A piece of the sphere.
struct SkyPatch {
  glm::vec3 direction;
  float share;  // of the sphere's area
  glm::vec3 radiance;
};

// Sixteen directions or colours.
using VectorLanes = std::array<Lanes<float>, 3>;

// Both replace directions, of any length, with the radiance that a mirror or a rough metal shows.
RASTRUM_DECLARE_PER_ISA(void FilterMirror(const FloatImage& panorama, std::span<VectorLanes> nodes))
RASTRUM_DECLARE_PER_ISA(void FilterRough(std::span<const SkyPatch> sky, float roughness,
                                         std::span<VectorLanes> nodes))

}  // namespace rastrum
