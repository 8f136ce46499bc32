#include "scene/scene_vertices.h"

#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <unordered_map>

#include "core/parallel.h"
#include "scene/slices.h"

namespace rastrum {
namespace {

bool IsFinite(const glm::vec3& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

bool IsFinite(const glm::dmat4& m) {
  return std::isfinite(glm::dot(m[0] + m[1] + m[2] + m[3], glm::dvec4(1)));
}

// How many indices, or vertices if there are no indices, belong to whole primitives.
size_t UsedElementCount(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const size_t primitives = mesh.primitive_count();
  const bool is_list = data.topology == Topology::kLines || data.topology == Topology::kTriangles;
  if (is_list || primitives == 0) return primitives * mesh.corners_per_primitive();
  return data.indices.empty() ? data.positions.size() : data.indices.size();
}

std::vector<uint8_t> MarkUsedVertices(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const size_t elements = UsedElementCount(mesh);
  std::vector<uint8_t> used(data.positions.size());
  uint8_t* marks = used.data();
  if (data.indices.empty()) {
    std::fill_n(marks, elements, 1);
  } else {
    for (const uint32_t index : std::span(data.indices).first(elements)) marks[index] = 1;
  }
  return used;
}

}  // namespace

UsedVertices::UsedVertices(const Mesh& mesh) : whole_(mesh.data().positions) {
  const std::vector<uint8_t> used = MarkUsedVertices(mesh);
  const auto is_kept = [&](size_t i) { return used[i] != 0 && IsFinite(whole_[i]); };

  glm::vec3 low(std::numeric_limits<float>::max());
  glm::vec3 high = -low;
  size_t kept = 0;
  for (size_t i = 0; i < whole_.size(); ++i) {
    if (!is_kept(i)) continue;
    const glm::vec3 p = whole_[i];
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    ++kept;
  }
  bounds_ = {low, high};
  if (kept == whole_.size()) return;

  subset_.emplace().reserve(kept);
  for (size_t i = 0; i < whole_.size(); ++i) {
    if (is_kept(i)) subset_->push_back(whole_[i]);
  }
}

SceneVertices::SceneVertices(const Scene& scene) : objects_(scene.objects) {
  std::unordered_map<const MeshData*, size_t> numbers;
  std::vector<const Mesh*> distinct;
  mesh_of_object_.reserve(objects_.size());
  for (const Object& object : objects_) {
    const auto [entry, is_new] = numbers.try_emplace(&object.mesh.data(), distinct.size());
    if (is_new) distinct.push_back(&object.mesh);
    mesh_of_object_.push_back(entry->second);
  }
  meshes_.resize(distinct.size());
  ParallelFor(distinct.size(),
              [&](size_t mesh, int /*worker*/) { meshes_[mesh] = UsedVertices(*distinct[mesh]); });
}

std::span<const glm::vec3> SceneVertices::OfObject(size_t object) const {
  if (!IsFinite(objects_[object].object_to_world)) return {};
  return OfMesh(MeshOf(object)).positions();
}

std::array<Interval, 3> SceneVertices::Extents(const std::array<glm::dvec3, 3>& directions) const {
  const auto length = [this](size_t object) { return OfObject(object).size(); };
  const auto visit = [&](const Slice& slice) {
    // Turning the directions into object space spares transforming each vertex.
    const glm::dmat4& object_to_world = objects_[slice.array].object_to_world;
    const glm::dvec4 a = glm::dvec4(directions[0], 0) * object_to_world;
    const glm::dvec4 b = glm::dvec4(directions[1], 0) * object_to_world;
    const glm::dvec4 c = glm::dvec4(directions[2], 0) * object_to_world;
    std::array<Interval, 3> extents;
    const auto include = [](Interval& extent, const glm::dvec4& plane, const glm::dvec3& p) {
      const double distance = plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.w;
      extent.Include({distance, distance});
    };
    for (const glm::vec3& p : OfObject(slice.array).subspan(slice.begin, slice.end - slice.begin)) {
      include(extents[0], a, p);
      include(extents[1], b, p);
      include(extents[2], c, p);
    }
    return extents;
  };

  std::array<Interval, 3> extents;
  for (const auto& part : MapSlices(objects_.size(), length, visit)) {
    for (size_t i = 0; i < extents.size(); ++i) extents[i].Include(part[i]);
  }
  return extents;
}

std::optional<Bounds> SceneVertices::WorldBounds() const {
  const auto [x, y, z] = Extents({{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
  if (x.empty()) return std::nullopt;
  return Bounds{{x.min, y.min, z.min}, {x.max, y.max, z.max}};
}

}  // namespace rastrum
