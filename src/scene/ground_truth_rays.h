// In: the object and the primitive at each pixel. Out: the rest of the ground truth, from where the
// pixel's ray meets that primitive.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <vector>

#include "rastrum/ground_truth.h"
#include "rastrum/isa.h"

namespace rastrum {

// Rays are cast in ray space: the camera's frame with OpenCV's axes, at the scale of unit space.
struct RayObject {
  const Mesh* mesh = nullptr;
  glm::dmat4x3 to_rays{};
  // The same in single precision, as linear * (position - anchor) + offset. The anchor is near the
  // mesh, so that large coordinates cancel before anything is rounded.
  glm::mat3 linear{};
  glm::vec3 anchor{};
  glm::vec3 offset{};
  glm::mat3 normal_to_rays{};
};

struct RayFrame {
  Intrinsics intrinsics;  // from ray space to pixels
  bool orthographic;
  float to_scene_units;
  glm::mat3 normal_to_output;
  glm::mat3 position_to_output;
  glm::vec3 eye_in_output;
  std::vector<RayObject> objects;
  std::span<const VertexAttribute> attributes;
};

// Reads the instances and faces of `truth`, and fills these rows of its other grids that are not
// empty.
RASTRUM_DECLARE_PER_ISA(void CastRays(const RayFrame& frame, int first_row, int end_row,
                                      GroundTruth& truth))

}  // namespace rastrum
