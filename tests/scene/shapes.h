// Small scenes for tests.
#pragma once

#include <glm/ext/matrix_transform.hpp>

#include "rastrum/scene.h"

namespace rastrum {

// From -1 to 1 in x and y, facing +z.
inline Mesh Square() {
  return Mesh({.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
               .indices = {0, 1, 2, 0, 2, 3}});
}

// From (0, 0, 0) to (1, 2, 3), facing outwards.
inline Mesh Box() {
  return Mesh({.topology = Topology::kTriangleStrip,
               .positions = {{0, 0, 0},
                             {1, 0, 0},
                             {0, 2, 0},
                             {1, 2, 0},  //
                             {0, 0, 3},
                             {1, 0, 3},
                             {0, 2, 3},
                             {1, 2, 3}},
               .indices = {7, 6, 5, 4, 0, 6, 2, 7, 3, 5, 1, 0, 3, 2}});
}

inline glm::dmat4 Placed(const glm::dvec3& position, double scale = 1) {
  return glm::scale(glm::translate(glm::dmat4(1), position), glm::dvec3(scale));
}

}  // namespace rastrum
