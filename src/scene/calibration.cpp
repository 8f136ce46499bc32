#include "rastrum/calibration.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <string>

#include "core/portable_math.h"
#include "rastrum/error.h"
#include "rastrum/image.h"
#include "scene/scene_vertices.h"

namespace rastrum {
namespace {

// From OpenCV's axes to OpenGL's, and back.
glm::dmat4 FlipAxes() { return {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1}; }

glm::dmat4 InvertRigid(const glm::dmat4& matrix, const std::string& name) {
  // Loose enough for a matrix that was printed with two decimals.
  constexpr double kTolerance = 0.03;
  const glm::dmat3 rotation(matrix);
  const glm::dmat3 error = glm::transpose(rotation) * rotation - glm::dmat3(1);
  for (int column = 0; column < 3; ++column) {
    if (!(glm::length(error[column]) < kTolerance) || glm::determinant(rotation) < 0) {
      throw Error(name + " must be a rotation, without scaling or mirroring");
    }
  }
  return glm::affineInverse(matrix);
}

Camera CalibratedCamera(const glm::dmat4& camera_to_world, const Intrinsics& k) {
  return {.camera_to_world = camera_to_world,
          .vertical_fov_degrees = 2 * portable::Atan2Degrees(k.height / 2.0, k.fy),
          .aspect = static_cast<double>(k.width) / k.height,
          .intrinsics = k};
}

}  // namespace

void CheckIntrinsics(const Intrinsics& intrinsics) {
  const Intrinsics& k = intrinsics;
  CheckImageSize(k.width, k.height);
  if (!std::isfinite(k.fx + k.fy + k.cx + k.cy + k.skew)) throw Error("K must be finite");
  if (k.fx == 0 || k.fy == 0) throw Error("K is singular: a focal length is 0");
  if (k.fx < 0 || k.fy < 0) throw Error("K must have positive focal lengths");
}

Camera CameraFromOpenCv(const glm::dmat3& k, const glm::dmat3& r, const glm::dvec3& t, int width,
                        int height) {
  if (glm::determinant(k) == 0) throw Error("K is singular");
  if (k[0][1] != 0 || k[0][2] != 0 || k[1][2] != 0) {
    throw Error("K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]; is it transposed?");
  }
  const glm::dmat3 unit = k / k[2][2];
  const Intrinsics intrinsics{unit[0][0], unit[1][1], unit[2][0], unit[2][1],
                              unit[1][0], width,      height};
  CheckIntrinsics(intrinsics);
  if (!std::isfinite(t.x + t.y + t.z)) throw Error("t must be finite");

  glm::dmat4 world_to_camera(r);
  world_to_camera[3] = {t, 1};
  Camera camera = CalibratedCamera(InvertRigid(world_to_camera, "R") * FlipAxes(), intrinsics);
  camera.axes = CameraAxes::kOpenCv;
  return camera;
}

Camera CameraFromOpenGl(const glm::dmat4& projection, const glm::dmat4& world_to_view, int width,
                        int height) {
  CheckImageSize(width, height);
  if (!IsFinite(world_to_view) || glm::transpose(world_to_view)[3] != glm::dvec4(0, 0, 0, 1)) {
    throw Error("view must be finite, and its last row (0, 0, 0, 1); is it transposed?");
  }
  const glm::dmat4& p = projection;
  const glm::dvec4 last_row = glm::transpose(p)[3];
  const bool is_orthographic = last_row == glm::dvec4(0, 0, 0, 1);
  const glm::dvec2 shift = is_orthographic ? p[3] : -p[2];
  const glm::dvec2 unused = is_orthographic ? p[2] : p[3];
  const bool is_known = (is_orthographic || last_row == glm::dvec4(0, 0, -1, 0)) &&
                        unused == glm::dvec2(0) && p[0][1] == 0 && p[0][2] == 0 && p[1][2] == 0;
  if (!IsFinite(p) || !is_known || p[0][0] <= 0 || p[1][1] <= 0 || p[2][2] >= 0 ||
      (!is_orthographic && p[3][2] >= 0)) {
    throw Error("projection must be a matrix as glFrustum or glOrtho makes it; is it transposed?");
  }

  Camera camera = CalibratedCamera(InvertRigid(world_to_view, "the upper left 3x3 of view"),
                                   {.fx = p[0][0] * width / 2,
                                    .fy = p[1][1] * height / 2,
                                    .cx = ((1 + shift.x) * width - 1) / 2,
                                    .cy = ((1 - shift.y) * height - 1) / 2,
                                    .skew = -p[1][0] * width / 2,
                                    .width = width,
                                    .height = height});
  if (is_orthographic) {
    camera.orthographic_height = 2 / p[1][1];
    camera.near = (p[3][2] + 1) / p[2][2];
    camera.far = (p[3][2] - 1) / p[2][2];
  } else {
    camera.near = p[3][2] / (p[2][2] - 1);
    camera.far = p[2][2] < -1 ? p[3][2] / (p[2][2] + 1) : std::numeric_limits<double>::infinity();
  }
  return camera;
}

Intrinsics IntrinsicsOf(const Camera& camera, int width, int height) {
  if (!camera.intrinsics) {
    const double focal = height / camera.orthographic_height.value_or(
                                      2 * portable::TanDegrees(camera.vertical_fov_degrees / 2));
    return {focal, focal, (width - 1) / 2.0, (height - 1) / 2.0, 0, width, height};
  }
  const Intrinsics& k = *camera.intrinsics;
  const double x = static_cast<double>(width) / k.width;
  const double y = static_cast<double>(height) / k.height;
  return {k.fx * x, k.fy * y, k.cx * x + (x - 1) / 2, k.cy * y + (y - 1) / 2, k.skew * x,
          width,    height};
}

glm::dmat4 WorldToCamera(const Camera& camera, CameraAxes axes) {
  const glm::dmat4 world_to_view = glm::affineInverse(camera.camera_to_world);
  return axes == CameraAxes::kOpenCv ? FlipAxes() * world_to_view : world_to_view;
}

}  // namespace rastrum
