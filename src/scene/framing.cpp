// First the camera is turned, then it is moved until the planes of its view touch the vertices.
#include "rastrum/framing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "core/portable_math.h"
#include "rastrum/error.h"
#include "scene/prepared_state.h"
#include "scene/silhouette.h"
#include "scene/turning.h"

namespace rastrum {
namespace {

using State = PreparedScene::State;

// How much of the picture's width or height the scene takes.
constexpr double kFill = 0.92;

// The columns point right, up and back, so the camera looks against the last.
using Orientation = glm::dmat3;

// Scaled first, so that the squares neither overflow nor vanish.
glm::dvec3 UnitVector(const glm::dvec3& v, const char* message_if_none) {
  const glm::dvec3 unit =
      glm::normalize(v / std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}));
  if (!std::isfinite(unit.x + unit.y + unit.z)) throw Error(message_if_none);
  return unit;
}

Orientation FrontView(const Scene& scene, const Framing& framing) {
  return UprightAxes(framing.up.value_or(scene.up));
}

Orientation Orbit(const Orientation& front, const glm::dvec2& angles) {
  const double azimuth_degrees = angles.x;
  const double elevation_degrees = angles.y;
  const double sin_azimuth = portable::SinDegrees(azimuth_degrees);
  const double cos_azimuth = portable::CosDegrees(azimuth_degrees);
  const glm::dvec3 right = front * glm::dvec3(cos_azimuth, 0, -sin_azimuth);
  const glm::dvec3 back =
      front * glm::dvec3(sin_azimuth, 0, cos_azimuth) * portable::CosDegrees(elevation_degrees) +
      front[1] * portable::SinDegrees(elevation_degrees);
  return {right, glm::cross(back, right), back};
}

Orientation LookingAlong(const Orientation& front, const glm::dvec3& back) {
  const glm::dvec3 level = glm::cross(front[1], back);
  const glm::dvec3 rough_right = glm::length(level) > 1e-12 ? level : front[0];
  const glm::dvec3 up = glm::normalize(glm::cross(back, rough_right));
  return {glm::cross(up, back), up, back};
}

// The azimuth and elevation of the first three-quarter view that shows enough of the scene, or else
// of the one that shows most.
glm::dvec2 BestAngles(const State& scene, const Orientation& front, const Framing& framing) {
  const bool is_plan = std::abs(framing.elevation_degrees.value_or(0)) == 90;
  if (is_plan || (framing.azimuth_degrees && framing.elevation_degrees)) {
    return {framing.azimuth_degrees.value_or(0), framing.elevation_degrees.value_or(0)};
  }

  constexpr double kEnough = 0.6;
  const Silhouette silhouette(scene);
  glm::dvec2 best(0);
  double best_share = -2;
  for (const double elevation : {22, 45, -45}) {
    for (const double azimuth : {32, 58, -32, -58, 148, 122, -148, -122}) {
      const glm::dvec2 angles(framing.azimuth_degrees.value_or(azimuth),
                              framing.elevation_degrees.value_or(elevation));
      const double share = std::min(kEnough, silhouette.ShareSeenFrom(Orbit(front, angles)[2]));
      if (share <= best_share) continue;
      best = angles;
      best_share = share;
    }
  }
  return best;
}

// Works in the camera's axes with the origin left where it is, so z grows towards the camera.
class Fitter {
 public:
  Fitter(const State& scene, const Orientation& orientation, double aspect)
      : vertices_(scene.vertices), orientation_(orientation), aspect_(aspect) {
    const Bounds bounds = scene.bounds.value_or(Bounds{});
    size_ = glm::length(bounds.size());
    if (size_ == 0) size_ = 1 + glm::length(bounds.center()) / (1 << 20);
  }

  glm::dvec3 PerspectiveEye(double fov_degrees, const std::optional<glm::dvec3>& target) const {
    const double slope = portable::TanDegrees(fov_degrees / 2) * kFill;
    const std::array<double, 2> slopes = {slope * aspect_, slope};
    const std::vector<Interval> extents = Extents({Side(0, slopes[0]),
                                                   Side(0, -slopes[0]),
                                                   Side(1, slopes[1]),
                                                   Side(1, -slopes[1]),
                                                   {0, 0, 1}});
    const Interval depth = extents[4];

    // On each axis, the two planes that touch the vertices meet at the closest place for the eye.
    glm::dvec3 eye = target ? *target * orientation_ : glm::dvec3(0);
    const double front = target ? std::max(depth.max, eye.z) : depth.max;
    std::array<double, 2> closest_z{};
    for (int axis = 0; axis < 2; ++axis) {
      const Interval sides{extents[2 * axis + 1].min, extents[2 * axis].max};
      if (!target) eye[axis] = sides.center();
      closest_z[axis] = std::max(sides.max - eye[axis], eye[axis] - sides.min) / slopes[axis];
    }
    eye.z = std::max({closest_z[0], closest_z[1], front + size_ * kClearance});
    if (target) return orientation_ * eye;

    // From there, one axis has room to spare. Close its planes in until they touch from that
    // distance too: where they meet is the middle.
    const int loose = closest_z[0] < closest_z[1] ? 0 : 1;
    double loose_slope = slopes[loose];
    double meeting_z = closest_z[loose];
    for (int pass = 0; pass < 3 && loose_slope > 0; ++pass) {
      const double ratio = std::max(0.0, meeting_z - depth.center()) / (eye.z - depth.center());
      if (std::abs(ratio - 1) < 0.01) break;
      loose_slope *= ratio;
      const std::vector<Interval> touch =
          Extents({Side(loose, loose_slope), Side(loose, -loose_slope)});
      const Interval sides{touch[1].min, touch[0].max};
      eye[loose] = sides.center();
      if (loose_slope > 0) meeting_z = sides.size() / 2 / loose_slope;
    }
    return orientation_ * eye;
  }

  struct Box {
    glm::dvec3 eye;
    double height;
  };

  // The view is centred on the target, if there is one.
  Box OrthographicBox(const std::optional<glm::dvec3>& target) const {
    const std::vector<Interval> extents = Extents({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    glm::dvec3 eye(extents[0].center(), extents[1].center(), 0);
    if (target) eye = *target * orientation_;
    eye.z = extents[2].max + size_;
    const auto span = [&](int axis) {
      return 2 * std::max(extents[axis].max - eye[axis], eye[axis] - extents[axis].min);
    };
    const double height = std::max(span(0) / aspect_, span(1)) / kFill;
    return {orientation_ * eye, std::max(height, size_ * 1e-6)};
  }

 private:
  // The least gap between the eye and the scene, as a share of the scene's size.
  static constexpr double kClearance = 0.05;

  // The normal of a side plane of the view.
  static glm::dvec3 Side(int axis, double slope) {
    glm::dvec3 normal(0, 0, slope);
    normal[axis] = 1;
    return normal;
  }

  // A scene without vertices counts as one point.
  std::vector<Interval> Extents(const std::vector<glm::dvec3>& directions) const {
    std::vector<glm::dvec3> in_world = directions;
    for (glm::dvec3& direction : in_world) direction = orientation_ * direction;
    std::vector<Interval> extents = vertices_.Extents(in_world);
    for (Interval& extent : extents) {
      if (extent.empty()) extent = {0, 0};
    }
    return extents;
  }

  const SceneVertices& vertices_;
  Orientation orientation_;
  double aspect_;
  double size_;
};

void CheckFraming(double aspect, const Framing& framing) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw Error(message);
  };
  const double fov = framing.vertical_fov_degrees.value_or(1);
  const glm::dvec3 target = framing.target.value_or(glm::dvec3(0));
  require(aspect > 0 && std::isfinite(aspect), "the aspect must be above 0");
  require(fov > 0 && fov < 180, "the field of view must be between 0 and 180 degrees");
  require(framing.zoom > 0 && std::isfinite(framing.zoom), "the zoom must be above 0");
  require(std::isfinite(framing.azimuth_degrees.value_or(0)), "the azimuth must be finite");
  require(std::abs(framing.elevation_degrees.value_or(0)) <= 90,
          "the elevation must be from -90 to 90 degrees");
  require(std::isfinite(target.x + target.y + target.z), "the target must be finite");
}

void Zoom(Camera& camera, double zoom) {
  if (camera.orthographic_height) {
    *camera.orthographic_height /= zoom;
  } else if (zoom != 1) {
    const double slope = portable::TanDegrees(camera.vertical_fov_degrees / 2);
    camera.vertical_fov_degrees = 2 * portable::Atan2Degrees(slope, zoom);
  }
}

}  // namespace

glm::dmat3 UprightAxes(const glm::dvec3& up) {
  const glm::dvec3 top = UnitVector(up, "the up direction must be finite and not zero");
  const glm::dvec3 rough_right =
      std::abs(top.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, -top.x, 0);
  const glm::dvec3 back = glm::normalize(glm::cross(rough_right, top));
  return {glm::cross(top, back), top, back};
}

Framing WithAngles(const PreparedScene& scene, Framing framing) {
  if (framing.eye) return framing;
  const glm::dvec2 angles = BestAngles(scene.state(), FrontView(scene.scene(), framing), framing);
  framing.azimuth_degrees = angles.x;
  framing.elevation_degrees = angles.y;
  return framing;
}

Framing Turned(const Scene& scene, Framing framing, double degrees) {
  if (framing.eye && framing.target) {
    const Orientation front = FrontView(scene, framing);
    const glm::dvec3 offset = (*framing.eye - *framing.target) * front;
    framing.eye = *framing.target + Orbit(front, {degrees, 0}) * offset;
  } else {
    framing.azimuth_degrees = framing.azimuth_degrees.value_or(0) + degrees;
  }
  return framing;
}

Camera FrameScene(const PreparedScene& scene, double aspect, const Framing& framing) {
  CheckFraming(aspect, framing);
  Camera camera{.aspect = aspect};
  const double fov = framing.vertical_fov_degrees.value_or(camera.vertical_fov_degrees);
  camera.vertical_fov_degrees = fov;

  const Orientation front = FrontView(scene.scene(), framing);
  std::optional<glm::dvec3> target = framing.target;
  if (framing.eye && !target) target = scene.bounds().value_or(Bounds{}).center();
  const Orientation orientation =
      framing.eye
          ? LookingAlong(front, UnitVector(*framing.eye - *target,
                                           "the eye must be finite and apart from the target, "
                                           "which by default is the model's centre"))
          : Orbit(front, BestAngles(scene.state(), front, framing));

  const Fitter fitter(scene.state(), orientation, aspect);
  glm::dvec3 eye;
  if (!framing.orthographic) {
    eye = framing.eye ? *framing.eye : fitter.PerspectiveEye(fov, target);
  } else if (framing.eye && framing.vertical_fov_degrees) {
    eye = *framing.eye;
    camera.orthographic_height = 2 * glm::distance(eye, *target) * portable::TanDegrees(fov / 2);
  } else {
    const Fitter::Box box = fitter.OrthographicBox(target);
    eye = framing.eye.value_or(box.eye);
    camera.orthographic_height = box.height;
  }

  camera.camera_to_world = glm::dmat4(orientation);
  camera.camera_to_world[3] = {eye, 1};
  Zoom(camera, framing.zoom);
  return camera;
}

}  // namespace rastrum
