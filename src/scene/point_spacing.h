#pragma once

#include <glm/vec3.hpp>
#include <span>

namespace rastrum {

// Estimates the usual distance between neighbours among points that lie on a surface, in a time
// that does not grow with their number. Infinite if there are too few to tell.
double PointSpacing(std::span<const glm::vec3> points);

}  // namespace rastrum
