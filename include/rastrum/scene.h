// A model as it is drawn: meshes placed in the world, with materials, cameras and lights.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rastrum/light.h"
#include "rastrum/material.h"
#include "rastrum/mesh.h"

namespace rastrum {

// One placement of a mesh. The matrix is in double precision so that it can carry a far-away
// origin while the mesh keeps small float coordinates.
struct Object {
  Mesh mesh;
  glm::dmat4 object_to_world{1};
  std::optional<size_t> material{};  // an index into Scene::materials; unset for bare geometry
  std::string name{};
};

// A calibration as OpenCV states it. With x to the right, y down and z ahead, a point appears at
// (fx * x / z + skew * y / z + cx, fy * y / z + cy), and the top left pixel's centre is (0, 0).
struct Intrinsics {
  double fx = 1;
  double fy = 1;
  double cx = 0;
  double cy = 0;
  double skew = 0;
  // Of the calibrated image. A picture of another size shows the same view, stretched to fit.
  int width = 1;
  int height = 1;
};

enum class CameraAxes {
  kOpenGl,  // x to the right, y up and z backwards
  kOpenCv,  // x to the right, y down and z ahead
};

// Looks down its own -Z with +Y up. The width of the view follows from the image's shape.
struct Camera {
  glm::dmat4 camera_to_world{1};  // a rotation and a translation
  double vertical_fov_degrees = 30;
  // If set, the projection is orthographic and shows this much, in scene units.
  std::optional<double> orthographic_height{};
  // Distances along the view direction. Each is fitted to the scene if unset; far may be infinite.
  std::optional<double> near{};
  std::optional<double> far{};
  // Width over height of the image that the camera was made for, if known.
  std::optional<double> aspect{};
  std::string name{};
  // If set, takes the place of the field of view or the orthographic height; an orthographic camera
  // leaves out the division by z. See calibration.h.
  std::optional<Intrinsics> intrinsics{};
  // Those in which ground truth gives the camera's frame. They do not affect `camera_to_world`.
  CameraAxes axes = CameraAxes::kOpenGl;
};

// Defined in src/scene/animation_graph.h.
struct AnimationGraph;

struct Scene {
  std::vector<Object> objects{};
  std::vector<Material> materials{};
  std::vector<Camera> cameras{};
  std::vector<Light> lights{};
  glm::dvec3 up{0, 1, 0};  // the custom of the file's format
  // The nodes, skins and animations behind the objects, if any move. See animation.h.
  std::shared_ptr<const AnimationGraph> animation_graph{};
};

}  // namespace rastrum
