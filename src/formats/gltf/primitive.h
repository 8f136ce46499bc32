#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/gltf/accessor.h"
#include "scene/animation_graph.h"

namespace rastrum::gltf {

// The numbers of the TEXCOORD sets that become a mesh's uv0 and uv1.
using UvSets = std::array<size_t, 2>;

// One primitive of a mesh. The constructor only checks its description, so that a file
// can be refused before any of it is read. Any thread may then call Read().
class Primitive {
 public:
  Primitive(Asset& asset, Json json, size_t material, const UvSets& uv_sets);

  // Of triangles, lines or points.
  uint64_t count() const;
  // The memory that the mesh will take, as will each deformed copy, and that its morph targets
  // will.
  uint64_t copy_bytes() const { return copy_bytes_; }
  uint64_t morph_bytes() const { return morph_bytes_; }

  MeshPart Read();

 private:
  enum class Role { kPosition, kNormal, kTangent, kColor, kUv0, kUv1, kJoints, kWeights };
  struct Attribute {
    Role role;
    std::string name;
    Accessor accessor;
  };

  std::vector<Attribute> FindAttributes(Asset& asset, Json json, const UvSets& uv_sets, bool morph);
  size_t vertex_count() const { return attributes_.empty() ? 0 : attributes_[0].accessor.count(); }
  size_t element_count() const { return indices_ ? indices_->count() : vertex_count(); }
  void CheckCounts() const;
  MeshPart ReadVertices(std::vector<uint32_t> indices) const;

  Json json_;
  size_t material_;
  Topology topology_ = Topology::kTriangles;
  std::optional<Accessor> indices_;
  std::vector<Attribute> attributes_;  // positions first; none if there are no positions
  std::vector<std::vector<Attribute>> targets_;
  const BufferView* draco_ = nullptr;
  uint64_t copy_bytes_ = 0;
  uint64_t morph_bytes_ = 0;
};

}  // namespace rastrum::gltf
