// The boundary between the pipeline and a shader: one call for a batch of vertices or fragments,
// laid out the same on every instruction set. Shaders see these through friendlier types.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "rastrum/mesh.h"

namespace rastrum {

// Vectorised code works on this many vertices, primitives or pixels at once.
inline constexpr int kLanes = 16;
inline constexpr int kMaxVaryings = 23;
inline constexpr int kMaxDerivatives = 11;
// The most groups of kLanes fragments in one batch.
inline constexpr int kBatchGroups = 16;

template <class T>
struct alignas(sizeof(T) * kLanes) Lanes : std::array<T, kLanes> {};

// What is the same for a whole draw.
struct DrawUniforms {
  Attributes attributes;
  int corners_per_primitive;  // as drawn: 2 for a wireframe
  // Whether the fragments' alpha must be kept for an alpha test or for blending.
  bool uses_alpha;
  glm::mat4 world_to_clip;
  // The world-space direction to the eye from what is seen at pixel (x, y) is
  // pixel_to_eye * (x, y, 1). It is not of unit length.
  glm::mat3 pixel_to_eye;
  // In world space: (position, 1), or (direction to the eye, 0) for an orthographic view.
  glm::vec4 eye;
};

struct InstanceUniforms {
  glm::mat4 object_to_world;
  glm::mat4 object_to_clip;
  glm::mat3 normal_to_world;  // keeps directions, and lengths only if scaling is uniform
  bool mirrored;
  int index;  // in Draw::instances
};

// Where each of a mesh's arrays starts among the rows of a group of vertices; -1 if it is missing.
// Positions take rows 0 to 2.
struct AttributeRows {
  int normal = -1;
  int color = -1;
  int uv0 = -1;
  int uv1 = -1;
  int tangent = -1;
  int count = 3;
};

struct VertexLanes {
  std::array<Lanes<float>, 4> clip_position;
  std::array<Lanes<float>, kMaxVaryings> varyings;
};

struct VertexBatch {
  const DrawUniforms* draw;
  const InstanceUniforms* instance;
  AttributeRows rows;
  int groups;                 // of kLanes vertices
  const Lanes<float>* input;  // rows.count for each group
  VertexLanes* output;
};

struct FragmentLanes {
  // One bit for each lane that holds a fragment. The others hold arbitrary values.
  uint32_t live;
  Lanes<float> x;
  Lanes<float> y;
  Lanes<float> signed_w;  // clip w, negated on back faces
  std::array<Lanes<float>, kMaxVaryings> varyings;
  std::array<Lanes<float>, kMaxDerivatives> ddx;
  std::array<Lanes<float>, kMaxDerivatives> ddy;
  std::array<Lanes<float>, 4> color;  // the result
  std::array<Lanes<float>, 3> transmittance;
};

struct FragmentBatch {
  const DrawUniforms* draw;
  bool alpha_only;  // for the alpha test: the shader may leave out red, green and blue
  int groups;       // of kLanes fragments
  FragmentLanes* fragments;
};

struct ShaderKernels {
  void (*vertex)(const void* uniforms, const VertexBatch& batch);
  void (*fragment)(const void* uniforms, const FragmentBatch& batch);
};

}  // namespace rastrum
