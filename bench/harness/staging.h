// The camera and lights of the workloads that show an object.
#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

// A key light and a fill light that stand by the camera.
std::vector<Light> KeyAndFill(const View& view);

// Shows all of `parts` in a tight three-quarter view under KeyAndFill. Throws if they are empty.
Workload Stage(std::vector<Part> parts, double aspect, const glm::dvec3& up = {0, 1, 0});

}  // namespace rastrum::bench
