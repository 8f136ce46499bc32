// What a scene holds, in numbers.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>

#include "rastrum/scene.h"

namespace rastrum {

// A box along the axes.
struct Bounds {
  glm::dvec3 min{0};
  glm::dvec3 max{0};

  glm::dvec3 center() const { return (min + max) / 2.0; }
  glm::dvec3 size() const { return max - min; }
};

// A mesh counts once for each object that places it, and degenerate primitives count too. The area
// and the bounds are in world space, and leave out what is NaN or infinite.
struct SceneStats {
  uint64_t triangles = 0;
  uint64_t lines = 0;  // segments
  uint64_t points = 0;
  double surface_area = 0;
  // Of the vertices that primitives use; unset if there are none.
  std::optional<Bounds> bounds{};
};

// The result is the same to the last bit at any thread count.
SceneStats Measure(const Scene& scene);

}  // namespace rastrum
