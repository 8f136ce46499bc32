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

bool IsFinite(const glm::dmat4& matrix) {
  return std::isfinite(glm::dot(matrix[0] + matrix[1] + matrix[2] + matrix[3], glm::dvec4(1)));
}

UsedVertices::UsedVertices(const Mesh& mesh) : whole_(mesh.data().positions) {
  const std::vector<uint8_t> used = MarkUsedVertices(mesh);
  const auto is_kept = [&](size_t i) { return used[i] != 0 && IsFinite(whole_[i]); };

  struct Part {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};
    size_t kept = 0;

    void Add(const Part& other) {
      low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y),
             std::min(low.z, other.low.z)};
      high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y),
              std::max(high.z, other.high.z)};
      kept += other.kept;
    }
  };
  const auto measure = [&](const Slice& slice) {
    Part part;
    for (size_t i = slice.begin; i < slice.end; ++i) {
      if (is_kept(i)) part.Add({whole_[i], whole_[i], 1});
    }
    return part;
  };
  Part all;
  for (const Part& part : MapSlices(
           1, [this](size_t /*array*/) { return whole_.size(); }, measure))
    all.Add(part);
  bounds_ = {all.low, all.high};
  if (all.kept == whole_.size()) return;

  subset_.emplace().reserve(all.kept);
  for (size_t i = 0; i < whole_.size(); ++i) {
    if (is_kept(i)) subset_->push_back(whole_[i]);
  }
}

Interval UsedVertices::Extent(const glm::dvec4& plane, size_t begin, size_t end) const {
  const auto at = [&plane](const glm::dvec3& p) {
    const double distance = plane.x * p.x + plane.y * p.y + plane.z * p.z;
    return Interval{distance, distance};
  };
  Interval extent;
  const bool is_along_axis = (plane.x == 0) + (plane.y == 0) + (plane.z == 0) >= 2;
  if (is_along_axis) {
    extent = at(bounds_.min);
    extent.Include(at(bounds_.max));
  } else {
    for (const glm::vec3& p : positions().subspan(begin, end - begin)) extent.Include(at(p));
  }
  return {extent.min + plane.w, extent.max + plane.w};
}

SceneVertices::SceneVertices(const Scene& scene, const SceneVertices* earlier)
    : objects_(scene.objects) {
  std::unordered_map<const MeshData*, size_t> numbers;
  std::vector<const Mesh*> distinct;
  mesh_of_object_.reserve(objects_.size());
  for (const Object& object : objects_) {
    const auto [entry, is_new] = numbers.try_emplace(&object.mesh.data(), distinct.size());
    if (is_new) distinct.push_back(&object.mesh);
    mesh_of_object_.push_back(entry->second);
  }
  meshes_.resize(distinct.size());
  for (size_t i = 0; earlier != nullptr && i < objects_.size(); ++i) {
    if (!meshes_[MeshOf(i)] && earlier->HasMesh(i, objects_[i].mesh)) {
      meshes_[MeshOf(i)] = earlier->meshes_[earlier->MeshOf(i)];
    }
  }
  if (std::find(meshes_.begin(), meshes_.end(), nullptr) != meshes_.end()) {
    ParallelFor(distinct.size(), [&](size_t mesh, int /*worker*/) {
      if (!meshes_[mesh]) meshes_[mesh] = std::make_shared<const UsedVertices>(*distinct[mesh]);
    });
  }
  FindBoxes(earlier);
}

bool SceneVertices::HasMesh(size_t object, const Mesh& mesh) const {
  return object < objects_.size() && &objects_[object].mesh.data() == &mesh.data();
}

Interval SceneVertices::Extent(const Slice& slice, const glm::dvec3& direction) const {
  // Turning the direction into object space spares transforming each vertex.
  const glm::dvec4 plane = glm::dvec4(direction, 0) * objects_[slice.array].object_to_world;
  return OfMesh(MeshOf(slice.array)).Extent(plane, slice.begin, slice.end);
}

void SceneVertices::FindBoxes(const SceneVertices* earlier) {
  boxes_.resize(objects_.size());
  std::vector<size_t> unknown_vertices(objects_.size());
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (earlier != nullptr && earlier->HasMesh(i, objects_[i].mesh) &&
        earlier->objects_[i].object_to_world == objects_[i].object_to_world) {
      boxes_[i] = earlier->boxes_[i];
    } else {
      unknown_vertices[i] = OfObject(i).size();
    }
  }
  const auto length = [&](size_t object) { return unknown_vertices[object]; };
  const auto visit = [this](const Slice& slice) {
    return std::pair(slice.array, Box{Extent(slice, {1, 0, 0}), Extent(slice, {0, 1, 0}),
                                      Extent(slice, {0, 0, 1})});
  };
  for (const auto& [object, part] : MapSlices(objects_.size(), length, visit)) {
    for (size_t axis = 0; axis < 3; ++axis) boxes_[object][axis].Include(part[axis]);
  }
}

std::span<const glm::vec3> SceneVertices::OfObject(size_t object) const {
  if (!IsFinite(objects_[object].object_to_world)) return {};
  return OfMesh(MeshOf(object)).positions();
}

std::vector<Interval> SceneVertices::Extents(const std::vector<glm::dvec3>& directions) const {
  const auto length = [this](size_t object) { return OfObject(object).size(); };
  const auto visit = [&](const Slice& slice) {
    std::vector<Interval> extents(directions.size());
    for (size_t i = 0; i < directions.size(); ++i) extents[i] = Extent(slice, directions[i]);
    return extents;
  };

  std::vector<Interval> extents(directions.size());
  for (const std::vector<Interval>& part : MapSlices(objects_.size(), length, visit)) {
    for (size_t i = 0; i < extents.size(); ++i) extents[i].Include(part[i]);
  }
  return extents;
}

std::optional<Bounds> SceneVertices::WorldBounds() const {
  Box on;
  for (const Box& box : boxes_) {
    for (size_t axis = 0; axis < 3; ++axis) on[axis].Include(box[axis]);
  }
  if (on[0].empty()) return std::nullopt;
  return Bounds{{on[0].min, on[1].min, on[2].min}, {on[0].max, on[1].max, on[2].max}};
}

}  // namespace rastrum
