#include "formats/raw_mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rastrum {

size_t RawMesh::AddPolygon(std::span<const uint32_t> polygon) {
  if (polygon.size() < 3) {
    std::vector<uint32_t>& indices = polygon.size() == 2 ? line_ends : points;
    indices.insert(indices.end(), polygon.begin(), polygon.end());
    return 0;
  }
  for (size_t last = 2; last < polygon.size(); ++last) {
    corners.push_back(polygon[0]);
    corners.push_back(polygon[last - 1]);
    corners.push_back(polygon[last]);
  }
  if (polygon.size() > 3) {
    continues_polygon.resize(corners.size() / 3 - (polygon.size() - 3), 0);
    continues_polygon.resize(corners.size() / 3, 1);
  }
  return polygon.size() - 2;
}

void RawMesh::JoinPrimitives(std::vector<RawMesh>& pieces) {
  const auto any = [&pieces](const auto& array_of) {
    return std::any_of(pieces.begin(), pieces.end(),
                       [&](RawMesh& piece) { return !array_of(piece).empty(); });
  };
  // An array that only some pieces have is filled out in the others.
  const auto join = [&](const auto& array_of, size_t corners_per_value, auto fill) {
    if (!any(array_of)) return false;
    for (RawMesh& piece : pieces) {
      array_of(piece).resize(piece.corners.size() / corners_per_value, fill);
    }
    array_of(*this) = Concatenate(pieces, array_of);
    return true;
  };
  join(
      [](RawMesh & mesh) -> auto& { return mesh.continues_polygon; }, 3, uint8_t{0});
  if (join(
          [](RawMesh & mesh) -> auto& { return mesh.uvs.values; }, 1, glm::vec2(0))) {
    uvs.binding = Binding::kCorner;
  }

  // Writers that colour both faces and vertices leave one of the two at a default.
  const auto varies = [](const std::vector<glm::vec3>& values) {
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) != values.end();
  };
  std::vector<glm::vec3> by_position;
  by_position.swap(colors.values);
  const bool by_face = join(
      [](RawMesh & mesh) -> auto& { return mesh.colors.values; }, 3, kNoColor);
  const auto is_none = [](const glm::vec3& color) { return color == kNoColor; };
  if (by_face && (std::ranges::all_of(by_position, is_none) || varies(colors.values))) {
    colors.binding = Binding::kTriangle;
  } else {
    colors.values.swap(by_position);
  }

  corners = Concatenate(
      pieces, [](RawMesh & mesh) -> auto& { return mesh.corners; });
  line_ends = Concatenate(
      pieces, [](RawMesh & mesh) -> auto& { return mesh.line_ends; });
  points = Concatenate(
      pieces, [](RawMesh & mesh) -> auto& { return mesh.points; });
}

void RawMesh::SetPositions(std::span<const glm::dvec3> world_positions) {
  // Vertices that nothing uses may be anywhere.
  const std::vector<uint32_t>& used = corners.empty() ? line_ends : corners;
  const LocalFrame frame(used.empty() ? world_positions.size() : used.size(), [&](size_t index) {
    return world_positions[used.empty() ? index : used[index]];
  });
  positions = Tabulate(world_positions.size(),
                       [&](size_t index) { return frame.ToLocal(world_positions[index]); });
  to_world = frame.ToWorld();
}

LocalFrame::LocalFrame(size_t count, const std::function<glm::dvec3(size_t)>& position) {
  constexpr size_t kSamples = 256;
  constexpr double kFarInSizes = 16;
  constexpr int kLargestPlainExponent = 24;

  std::vector<glm::dvec3> samples;
  for (size_t index = 0; index < count; index += 1 + count / kSamples) {
    const glm::dvec3 sample = position(index);
    if (IsFinite(sample)) samples.push_back(sample);
  }
  if (samples.empty()) return;

  glm::dvec3 median(0);
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(samples.begin(), samples.end(),
              [axis](const glm::dvec3& a, const glm::dvec3& b) { return a[axis] < b[axis]; });
    median[axis] = samples[samples.size() / 2][axis] + 0.0;
    size = std::max(size, samples.back()[axis] - samples.front()[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(median[axis]) > kFarInSizes * size) origin_[axis] = median[axis];
  }
  if (std::isnormal(size) && std::abs(std::ilogb(size)) > kLargestPlainExponent) {
    inverse_scale_ = std::ldexp(1.0, -std::ilogb(size));
  }
}

glm::dmat4 LocalFrame::ToWorld() const {
  glm::dmat4 matrix(1 / inverse_scale_);
  matrix[3] = glm::dvec4(origin_, 1);
  return matrix;
}

bool AllFinite(std::span<const glm::vec3> positions) {
  uint32_t others = 0;
  for (const float value :
       std::span(reinterpret_cast<const float*>(positions.data()), 3 * positions.size())) {
    others |= std::abs(value) <= std::numeric_limits<float>::max() ? 0U : 1U;
  }
  return others == 0;
}

void CheckMeshSize(const LoadContext& context, uint64_t positions, uint64_t triangles) {
  context.CheckPrimitives(triangles);
  if (positions > kMostVertices || triangles > kMostVertices / 3) {
    context.Fail(fmt::format("a mesh can have at most {} vertices and {} triangles", kMostVertices,
                             kMostVertices / 3));
  }
}

}  // namespace rastrum
