// Cameras as matrices, in OpenGL's conventions: view space is right-handed and looks down -Z with
// +Y up, and clip space runs from -w to w on every axis. GLM's matrices work just as well; these
// differ only in giving the same bits on every machine.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace rastrum {

// World to view. Throws if `eye` is at `target`, or `up` lies along the line between them.
glm::dmat4 LookAt(const glm::dvec3& eye, const glm::dvec3& target,
                  const glm::dvec3& up = {0, 1, 0});

// View to clip. `aspect` is width over height, and `far` may be infinite.
glm::dmat4 Perspective(double vertical_fov_degrees, double aspect, double near, double far);
glm::dmat4 Orthographic(double height, double aspect, double near, double far);

}  // namespace rastrum
