// A camera that the hand moves around a target. Its state is a Framing, which `render` takes too.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "rastrum/framing.h"

namespace rastrum::viewer {

class Orbit {
 public:
  // Shows what `camera` does, with the target as far away as `focus`. It turns about `up` unless
  // the camera is rolled or looks along it.
  Orbit(const Camera& camera, const glm::dvec3& focus, const glm::dvec3& up);

  // Each moves the model as a drag to the right and down would: in degrees, and in picture heights.
  void Turn(glm::dvec2 degrees);
  void Pan(glm::dvec2 heights);
  void Zoom(double factor);

  Framing framing() const;

 private:
  glm::dvec3 Right() const;

  glm::dvec3 target_;
  glm::dvec3 backwards_;  // from the target to the eye, of unit length
  glm::dvec3 up_;
  double distance_;
  double first_distance_;
  double fov_degrees_;
  bool orthographic_;
  double zoom_ = 1;  // moving an orthographic camera closer would not magnify
};

}  // namespace rastrum::viewer
