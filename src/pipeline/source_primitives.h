// The primitives of a mesh as they are drawn, on their way into clusters.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "rastrum/memory.h"
#include "rastrum/mesh.h"

namespace rastrum {

struct SourcePrimitive {
  std::array<uint32_t, 3> vertices;
  int32_t mesh_index;
};

// With fewer corners than the mesh's primitives have, these are their edges or their vertices.
class SourcePrimitives {
 public:
  SourcePrimitives(const Mesh& mesh, int corners);

  size_t size() const { return size_; }
  bool share_vertices() const { return share_vertices_; }

  SourcePrimitive operator[](size_t index) const {
    if (!listed_.empty()) return listed_[index];
    const auto mesh_index = static_cast<int32_t>(index);
    if (!is_triangle_list_) return {mesh_.Primitive(index), mesh_index};
    // The usual case, without a call.
    const auto vertex = [&](size_t corner) {
      return indices_.empty() ? static_cast<uint32_t>(3 * index + corner)
                              : indices_[3 * index + corner];
    };
    return {{vertex(0), vertex(1), vertex(2)}, mesh_index};
  }

  // Those from `first` on, in `order` unless that is empty.
  void Read(size_t first, std::span<const uint32_t> order, std::span<SourcePrimitive> out) const;

 private:
  const Mesh& mesh_;
  std::span<const uint32_t> indices_;
  bool is_triangle_list_;
  bool share_vertices_;
  size_t size_;
  BulkVector<SourcePrimitive> listed_;
};

}  // namespace rastrum
