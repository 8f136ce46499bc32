#include "rastrum/scene_stats.h"

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "scene/scene_vertices.h"
#include "scene/slices.h"

namespace rastrum {
namespace {

double TriangleArea(const Object& object, size_t begin, size_t end) {
  const glm::dmat3 linear(object.object_to_world);
  const std::vector<glm::vec3>& positions = object.mesh.data().positions;
  double twice_area = 0;
  for (size_t triangle = begin; triangle < end; ++triangle) {
    const auto [a, b, c] = object.mesh.Primitive(triangle);
    const glm::dvec3 corner = positions[a];
    const double twice = glm::length(glm::cross(linear * (glm::dvec3(positions[b]) - corner),
                                                linear * (glm::dvec3(positions[c]) - corner)));
    if (std::isfinite(twice)) twice_area += twice;
  }
  return twice_area / 2;
}

double SurfaceArea(const Scene& scene) {
  const auto triangle_count = [&scene](size_t object) {
    const Mesh& mesh = scene.objects[object].mesh;
    return mesh.corners_per_primitive() == 3 ? mesh.primitive_count() : 0;
  };
  const auto area_of = [&scene](const Slice& slice) {
    return TriangleArea(scene.objects[slice.array], slice.begin, slice.end);
  };
  double area = 0;
  for (const double part : MapSlices(scene.objects.size(), triangle_count, area_of)) area += part;
  return area;
}

}  // namespace

SceneStats Measure(const Scene& scene) {
  std::array<uint64_t, 3> by_corners{};
  for (const Object& object : scene.objects) {
    by_corners.at(object.mesh.corners_per_primitive() - 1) += object.mesh.primitive_count();
  }
  return {.triangles = by_corners[2],
          .lines = by_corners[1],
          .points = by_corners[0],
          .surface_area = SurfaceArea(scene),
          .bounds = SceneVertices(scene).WorldBounds()};
}

}  // namespace rastrum
