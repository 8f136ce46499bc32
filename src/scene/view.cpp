#include "scene/view.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/matrix_inverse.hpp>

#include "rastrum/calibration.h"
#include "rastrum/error.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

// Distances in front of the camera that enclose the scene's bounds with room to spare.
Interval SceneDepths(const PreparedScene::State& scene, const glm::dmat4& unit_to_view,
                     double margin) {
  const glm::dvec3 forward(-unit_to_view[0].z, -unit_to_view[1].z, -unit_to_view[2].z);
  const double center = -unit_to_view[3].z;
  const glm::dvec3 size = scene.bounds.value_or(Bounds{}).size();
  const double radius = scene.unit_space.Length(glm::dot(glm::abs(forward), size)) / 2;
  const double reach =
      radius + margin * scene.unit_space.Length(glm::length(size)) + (1 + std::abs(center)) / 64;
  return {center - reach, center + reach};
}

// Replaces the rows of a centred projection that give x and y.
glm::dmat4 Calibrated(glm::dmat4 view_to_clip, const Camera& camera, const UnitSpace& space) {
  if (!camera.intrinsics) return view_to_clip;
  const Intrinsics& k = *camera.intrinsics;
  CheckIntrinsics(k);
  const double unit = camera.orthographic_height ? space.Length(1) : 1;
  view_to_clip[0][0] = 2 * k.fx / k.width / unit;
  view_to_clip[1][0] = -2 * k.skew / k.width / unit;
  view_to_clip[1][1] = 2 * k.fy / k.height / unit;
  const glm::dvec4 shift((2 * k.cx + 1) / k.width - 1, 1 - (2 * k.cy + 1) / k.height, 0, 0);
  for (const int column : {2, 3}) view_to_clip[column] += shift * view_to_clip[column].w;
  return view_to_clip;
}

}  // namespace

View ViewOf(const PreparedScene::State& scene, const Camera& camera, double aspect, double margin) {
  const UnitSpace& space = scene.unit_space;
  glm::dmat4 camera_to_unit = camera.camera_to_world;
  camera_to_unit[3] = {space.Point(camera.camera_to_world[3]), 1};
  const glm::dmat4 unit_to_view = glm::affineInverse(camera_to_unit);
  if (!IsFinite(unit_to_view)) throw Error("the camera's matrix must be finite and invertible");

  // Depth is a reversed float, so a very close near plane costs no precision.
  constexpr double kMinNearOverFar = 1.0 / (1 << 20);
  const Interval depths = SceneDepths(scene, unit_to_view, margin);
  const double fitted_far = depths.max > 0 ? depths.max : 1;
  const bool is_orthographic = camera.orthographic_height.has_value();
  const double fitted_near =
      std::max(depths.min, is_orthographic ? 0 : fitted_far * kMinNearOverFar);

  double near = camera.near ? space.Length(*camera.near) : fitted_near;
  double far = camera.far ? space.Length(*camera.far) : fitted_far;
  // A fitted plane gives way to a given one.
  if (!camera.far || (is_orthographic && std::isinf(far))) far = std::max(fitted_far, 2 * near);
  if (!camera.near && near >= far) near = far / 2;

  // Orthographic depth is linear, so planes far outside the scene would waste its precision.
  if (is_orthographic && near < depths.max && far > depths.min) {
    near = std::max(near, depths.min);
    far = std::min(far, depths.max);
  }

  const glm::dmat4 centred =
      is_orthographic ? Orthographic(space.Length(*camera.orthographic_height), aspect, near, far)
                      : Perspective(camera.vertical_fov_degrees, aspect, near, far);
  return {unit_to_view, Calibrated(centred, camera, space)};
}

View DrawnNearer(View view, double share) {
  // Any more could cross the fitted near plane.
  constexpr double kMost = 1.0 / 80;
  const double step = std::min(2 * share / std::abs(view.view_to_clip[1][1]), kMost);
  const bool is_orthographic = view.view_to_clip[2][3] == 0;
  glm::dmat4 nearer(glm::dmat3(is_orthographic ? 1 : 1 - step));
  if (is_orthographic) nearer[3].z = step;
  view.view_to_clip *= nearer;
  return view;
}

}  // namespace rastrum
