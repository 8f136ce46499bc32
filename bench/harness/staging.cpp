#include "harness/staging.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <limits>
#include <utility>

#include "core/portable_math.h"
#include "rastrum/error.h"
#include "rastrum/transform.h"

namespace rastrum::bench {
namespace {

constexpr double kFovDegrees = 30;
constexpr double kFilledShare = 0.96;

template <class Visit>
void ForEachPosition(const std::vector<Part>& parts, const glm::dmat4& world_to_view, Visit visit) {
  for (const Part& part : parts) {
    for (const glm::dmat4& instance : part.instances) {
      const glm::dmat4 object_to_view = world_to_view * instance;
      for (const glm::vec3& position : part.mesh.data().positions) {
        visit(glm::dvec3(object_to_view * glm::dvec4(position, 1)));
      }
    }
  }
}

View TightView(const std::vector<Part>& parts, double aspect, const glm::dvec3& up) {
  const glm::dvec3 front = std::abs(up.z) > 0.5 ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
  const glm::dvec3 forward = -(front + 0.5 * glm::cross(up, front) + 0.45 * up);
  glm::dmat4 world_to_view = LookAt({0, 0, 0}, forward, up);

  glm::dvec3 low(std::numeric_limits<double>::infinity());
  glm::dvec3 high = -low;
  ForEachPosition(parts, world_to_view, [&](const glm::dvec3& position) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  });
  const double size = glm::distance(low, high);
  if (!(size > 0 && std::isfinite(size))) throw Error("there is nothing to draw");

  // Back away until every vertex is in sight.
  const double slope = kFilledShare * portable::TanDegrees(kFovDegrees / 2);
  glm::dvec3 eye((low.x + high.x) / 2, (low.y + high.y) / 2, high.z + 0.1 * size);
  ForEachPosition(parts, world_to_view, [&](const glm::dvec3& position) {
    const glm::dvec3 offset = glm::abs(position - eye);
    eye.z = std::max(eye.z, position.z + std::max(offset.x / aspect, offset.y) / slope);
  });
  world_to_view[3] = glm::dvec4(-eye, 1);
  return {world_to_view,
          Perspective(kFovDegrees, aspect, 0.9 * (eye.z - high.z), 1.1 * (eye.z - low.z))};
}

}  // namespace

std::vector<Light> KeyAndFill(const View& view) {
  const auto to_world = [&view](const glm::dvec3& direction) {
    return glm::vec3(glm::normalize(direction * glm::dmat3(view.world_to_view)));
  };
  return {{.color = {1, 0.95F, 0.88F}, .intensity = 2.4F, .direction = to_world({0.5, -0.7, -0.6})},
          {.color = {0.7F, 0.8F, 1}, .intensity = 0.9F, .direction = to_world({-0.7, 0.2, -0.6})}};
}

Workload Stage(std::vector<Part> parts, double aspect, const glm::dvec3& up) {
  const View view = TightView(parts, aspect, up);
  return {.parts = std::move(parts), .view = view, .lights = KeyAndFill(view)};
}

}  // namespace rastrum::bench
