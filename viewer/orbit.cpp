#include "orbit.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace rastrum::viewer {
namespace {

constexpr double kMostElevationDegrees = 89.5;

double HeightAt(double distance, double fov_degrees) {
  return 2 * distance * std::tan(glm::radians(fov_degrees / 2));
}

glm::dvec3 Rotated(const glm::dvec3& vector, double degrees, const glm::dvec3& axis) {
  return glm::normalize(glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis)) *
                        vector);
}

}  // namespace

Orbit::Orbit(const Camera& camera, const glm::dvec3& focus, const glm::dvec3& up)
    : backwards_(camera.camera_to_world[2]),
      up_(glm::normalize(up)),
      fov_degrees_(std::clamp(camera.vertical_fov_degrees, 0.001, 179.9)),
      orthographic_(camera.orthographic_height.has_value()) {
  const glm::dvec3 eye(camera.camera_to_world[3]);
  distance_ = std::max(glm::dot(eye - focus, backwards_), glm::distance(eye, focus) / 4);
  if (!(distance_ > 0)) distance_ = 1;
  first_distance_ = distance_;
  target_ = eye - backwards_ * distance_;

  const glm::dvec3 right(camera.camera_to_world[0]);
  const glm::dvec3 own_up(camera.camera_to_world[1]);
  if (std::abs(glm::dot(right, up_)) > 1e-4 || glm::dot(own_up, up_) < 0.01) up_ = own_up;
  if (orthographic_) Zoom(HeightAt(distance_, fov_degrees_) / *camera.orthographic_height);
}

glm::dvec3 Orbit::Right() const { return glm::normalize(glm::cross(up_, backwards_)); }

void Orbit::Turn(glm::dvec2 degrees) {
  const double elevation = glm::degrees(std::asin(glm::dot(backwards_, up_)));
  const double raised =
      std::clamp(elevation + degrees.y, -kMostElevationDegrees, kMostElevationDegrees);
  backwards_ = Rotated(Rotated(backwards_, elevation - raised, Right()), -degrees.x, up_);
}

void Orbit::Pan(glm::dvec2 heights) {
  const glm::dvec2 shift = heights * HeightAt(distance_, fov_degrees_) / zoom_;
  target_ += glm::cross(backwards_, Right()) * shift.y - Right() * shift.x;
}

void Orbit::Zoom(double factor) {
  if (orthographic_) {
    zoom_ = std::clamp(zoom_ * factor, 1e-3, 1e5);
  } else {
    distance_ = std::clamp(distance_ / factor, first_distance_ * 1e-5, first_distance_ * 1e3);
  }
}

Framing Orbit::framing() const {
  return {.eye = target_ + backwards_ * distance_,
          .target = target_,
          .up = up_,
          .vertical_fov_degrees = fov_degrees_,
          .orthographic = orthographic_,
          .zoom = zoom_};
}

}  // namespace rastrum::viewer
