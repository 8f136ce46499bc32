// The parts of framing.cpp that moving cameras and lights need.
#pragma once

#include <glm/mat3x3.hpp>

#include "rastrum/framing.h"

namespace rastrum {

// The columns point right, up and to the front. Throws if `up` is zero or not finite.
glm::dmat3 UprightAxes(const glm::dvec3& up);

// With the angles that FrameScene would choose, unless there is an eye.
Framing WithAngles(const PreparedScene& scene, Framing framing);

// Moved around the up axis, the way the azimuth grows. `framing` has a target, and an eye or
// angles.
Framing Turned(const Scene& scene, Framing framing, double degrees);

}  // namespace rastrum
