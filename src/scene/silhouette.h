// Some shapes vanish from some directions: a sheet seen edge-on or from behind, a rod seen end-on.
#pragma once

#include <glm/vec3.hpp>

#include "scene/prepared_state.h"

namespace rastrum {

// Judges a scene's overall shape from a sample of its vertices.
class Silhouette {
 public:
  explicit Silhouette(const PreparedScene::State& scene);

  // How much of the scene shows from a unit direction: 1 at best, and 0 or less for nothing.
  double ShareSeenFrom(const glm::dvec3& direction) const;

 private:
  enum class Shape { kSolid, kRod, kSheet, kOneSidedSheet };

  Shape shape_ = Shape::kSolid;
  glm::dvec3 axis_{0};  // along a rod, or the normal of a sheet
};

}  // namespace rastrum
