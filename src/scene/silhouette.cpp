#include "scene/silhouette.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <vector>

#include "scene/sample_indices.h"

namespace rastrum {
namespace {

// Calls visit(group, object_to_unit, index) for a sample of each object's count(group) elements.
template <class Count, class Visit>
void ForSample(const PreparedScene::State& scene, const Count& count, const Visit& visit) {
  const size_t per_object = 8 + 1024 / (scene.scene.objects.size() + 1);
  for (const ObjectGroup& group : scene.groups) {
    const std::vector<size_t> indices = SampleIndices(count(group), per_object);
    for (const glm::dmat4& object_to_unit : group.objects_to_unit) {
      for (const size_t index : indices) visit(group, object_to_unit, index);
    }
  }
}

std::vector<glm::dvec3> SamplePoints(const PreparedScene::State& scene) {
  const auto positions = [&scene](const ObjectGroup& group) {
    return scene.vertices.OfMesh(group.mesh_number).positions();
  };
  std::vector<glm::dvec3> points;
  ForSample(
      scene, [&](const ObjectGroup& group) { return positions(group).size(); },
      [&](const ObjectGroup& group, const glm::dmat4& object_to_unit, size_t vertex) {
        points.emplace_back(object_to_unit * glm::dvec4(positions(group)[vertex], 1));
      });
  return points;
}

// From 1 if all the area faces along `normal` and cannot be seen from behind, to -1 if against it.
double OneSidedness(const PreparedScene::State& scene, const glm::dvec3& normal) {
  double net_area = 0;
  double total_area = 0;
  const auto triangle_count = [](const ObjectGroup& group) {
    return group.mesh.corners_per_primitive() == 3 ? group.mesh.primitive_count() : 0;
  };
  const auto add = [&](const ObjectGroup& group, const glm::dmat4& object_to_unit, size_t index) {
    const glm::dmat3 linear(object_to_unit);
    const auto corner = [&, corners = group.mesh.Primitive(index)](int i) {
      return linear * glm::dvec3(group.mesh.data().positions[corners[i]]);
    };
    const double area = glm::dot(normal, glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    if (!std::isfinite(area)) return;
    total_area += std::abs(area);
    if (scene.materials[group.material].double_sided) return;
    net_area += glm::determinant(linear) < 0 ? -area : area;
  };
  ForSample(scene, triangle_count, add);
  return total_area > 0 ? net_area / total_area : 0;
}

glm::dvec3 Longest(const std::vector<glm::dvec3>& vectors) {
  return *std::max_element(vectors.begin(), vectors.end(), [](const auto& a, const auto& b) {
    return glm::dot(a, a) < glm::dot(b, b);
  });
}

// Returns the longest of the offsets, and squashes them all flat along it.
glm::dvec3 TakeLongestAxis(std::vector<glm::dvec3>& offsets) {
  const glm::dvec3 axis = Longest(offsets);
  const double square = glm::dot(axis, axis);
  if (square == 0) return axis;
  for (glm::dvec3& offset : offsets) offset -= axis * (glm::dot(offset, axis) / square);
  return axis;
}

}  // namespace

Silhouette::Silhouette(const PreparedScene::State& scene) {
  std::vector<glm::dvec3> offsets = SamplePoints(scene);
  if (offsets.empty()) return;
  const glm::dvec3 outermost = Longest(offsets);
  for (glm::dvec3& offset : offsets) offset -= outermost;
  const glm::dvec3 length = TakeLongestAxis(offsets);
  const glm::dvec3 width = TakeLongestAxis(offsets);
  const glm::dvec3 thickness = TakeLongestAxis(offsets);

  constexpr double kThin = 0.22;
  constexpr double kRoundingError = 1e-6;
  if (glm::length(width) > kRoundingError * glm::length(length) &&
      glm::length(thickness) < kThin * glm::length(width)) {
    axis_ = glm::normalize(glm::cross(length, width));
    const double one_sidedness = OneSidedness(scene, axis_);
    shape_ = std::abs(one_sidedness) > 0.5 ? Shape::kOneSidedSheet : Shape::kSheet;
    if (one_sidedness < 0) axis_ = -axis_;
  } else if (glm::length(width) < kThin * glm::length(length)) {
    shape_ = Shape::kRod;
    axis_ = glm::normalize(length);
  }
}

double Silhouette::ShareSeenFrom(const glm::dvec3& direction) const {
  switch (shape_) {
    case Shape::kRod:
      return glm::length(glm::cross(axis_, direction));
    case Shape::kSheet:
      return std::abs(glm::dot(axis_, direction));
    case Shape::kOneSidedSheet:
      return glm::dot(axis_, direction);
    default:
      return 1;
  }
}

}  // namespace rastrum
