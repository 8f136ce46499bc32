// The vertices of a scene that can appear in a picture, and how far they reach in any direction.
#pragma once

#include <algorithm>
#include <array>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "rastrum/scene.h"
#include "rastrum/scene_stats.h"
#include "scene/slices.h"

namespace rastrum {

bool IsFinite(const glm::dmat4& matrix);

struct Interval {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  void Include(const Interval& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
  bool empty() const { return min > max; }
  double center() const { return (min + max) / 2; }
  double size() const { return max - min; }
};

// The finite vertices that a mesh's primitives use, in object space.
class UsedVertices {
 public:
  UsedVertices() = default;
  explicit UsedVertices(const Mesh& mesh);

  std::span<const glm::vec3> positions() const { return subset_ ? *subset_ : whole_; }
  // The range of dot(plane, (position, 1)) over the positions from `begin` to `end`, or over all of
  // them where that is quicker.
  Interval Extent(const glm::dvec4& plane, size_t begin, size_t end) const;
  // Meaningless if there are no positions.
  const Bounds& bounds() const { return bounds_; }

 private:
  std::span<const glm::vec3> whole_;
  std::optional<std::vector<glm::vec3>> subset_;
  Bounds bounds_;
};

// Refers to the scene's objects, which must outlive it.
class SceneVertices {
 public:
  // Takes from `earlier` what it knows of the objects that have not changed.
  explicit SceneVertices(const Scene& scene, const SceneVertices* earlier = nullptr);

  // Distinct meshes are numbered from 0, in order of first use.
  size_t mesh_count() const { return meshes_.size(); }
  size_t MeshOf(size_t object) const { return mesh_of_object_[object]; }
  const UsedVertices& OfMesh(size_t mesh) const { return *meshes_[mesh]; }
  // Empty if the object's matrix is not finite.
  std::span<const glm::vec3> OfObject(size_t object) const;

  // For each direction, the range of dot(direction, position) in world space. Walks every vertex.
  std::vector<Interval> Extents(const std::vector<glm::dvec3>& directions) const;
  std::optional<Bounds> WorldBounds() const;

 private:
  using Box = std::array<Interval, 3>;

  bool HasMesh(size_t object, const Mesh& mesh) const;
  Interval Extent(const Slice& slice, const glm::dvec3& direction) const;
  void FindBoxes(const SceneVertices* earlier);

  std::span<const Object> objects_;
  std::vector<std::shared_ptr<const UsedVertices>> meshes_;
  std::vector<size_t> mesh_of_object_;
  std::vector<Box> boxes_;  // of the objects, in world space
};

}  // namespace rastrum
