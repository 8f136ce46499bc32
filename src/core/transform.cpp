#include "rastrum/transform.h"

#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "core/portable_math.h"
#include "rastrum/error.h"

namespace rastrum {

glm::dmat4 LookAt(const glm::dvec3& eye, const glm::dvec3& target, const glm::dvec3& up) {
  if (!(glm::length(glm::cross(target - eye, up)) > 0)) {
    throw Error("LookAt: the eye must be apart from the target, and not look along `up`");
  }
  return glm::lookAtRH(eye, target, up);
}

glm::dmat4 Perspective(double vertical_fov_degrees, double aspect, double near, double far) {
  if (!(vertical_fov_degrees > 0 && vertical_fov_degrees < 180)) {
    throw Error("Perspective: the field of view must be between 0 and 180 degrees");
  }
  if (!(aspect > 0 && near > 0 && far > near)) {
    throw Error("Perspective: needs aspect > 0 and 0 < near < far");
  }
  const double focal_length = 1 / portable::TanDegrees(vertical_fov_degrees / 2);
  const double depth_scale = std::isinf(far) ? 1 : far / (far - near);
  glm::dmat4 matrix(0);
  matrix[0][0] = focal_length / aspect;
  matrix[1][1] = focal_length;
  matrix[2][2] = 1 - 2 * depth_scale;
  matrix[3][2] = -2 * near * depth_scale;
  matrix[2][3] = -1;
  return matrix;
}

glm::dmat4 Orthographic(double height, double aspect, double near, double far) {
  if (!(height > 0 && aspect > 0 && far > near && std::isfinite(far - near))) {
    throw Error("Orthographic: needs height > 0, aspect > 0 and finite near < far");
  }
  const double top = height / 2;
  return glm::orthoRH_NO(-top * aspect, top * aspect, -top, top, near, far);
}

}  // namespace rastrum
