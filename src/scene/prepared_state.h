#pragma once

#include <array>
#include <glm/mat4x4.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "rastrum/prepared_scene.h"
#include "scene/scene_vertices.h"
#include "scene/unit_space.h"

namespace rastrum {

// The objects that share a mesh and a material.
struct ObjectGroup {
  Mesh mesh;
  size_t mesh_number;  // in SceneVertices
  size_t material;     // in State::materials
  std::vector<size_t> objects{};
  std::vector<glm::dmat4> objects_to_unit{};
};

// What the copies of a PreparedScene share.
struct PreparedScene::State {
  explicit State(Scene source, const State* earlier = nullptr);

  // PointSpacing() of a mesh, worked out when first asked for.
  double PointSpacingOf(size_t mesh_number) const;
  // Likewise AllEdges() or FeatureEdges() of a group's mesh.
  const Mesh& EdgesOf(const ObjectGroup& group, bool features_only) const;

  Scene scene;
  SceneVertices vertices;
  std::optional<Bounds> bounds;
  UnitSpace unit_space;
  // Those that objects use, with stand-ins for bare geometry.
  std::vector<Material> materials;
  // The one among them for objects with neither a material nor vertex colours.
  std::optional<size_t> plain_material;
  // In the order of their first objects. Objects with nothing to draw are left out.
  std::vector<ObjectGroup> groups;

 private:
  struct Spacing {
    std::once_flag measured;
    double value = 0;
  };
  mutable std::vector<Spacing> spacings_;
  struct EdgeLines {
    std::once_flag found;
    std::unique_ptr<const Mesh> mesh;
  };
  mutable std::vector<std::array<EdgeLines, 2>> edges_;
};

}  // namespace rastrum
