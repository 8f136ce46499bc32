#include "pipeline/source_primitives.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace rastrum {
namespace {

// Each vertex once, under the index of the first primitive that uses it.
BulkVector<SourcePrimitive> ListCorners(const Mesh& mesh) {
  BulkVector<SourcePrimitive> points;
  std::vector<bool> listed(mesh.data().positions.size());
  for (size_t i = 0; i < mesh.primitive_count(); ++i) {
    for (const uint32_t vertex : mesh.Primitive(i)) {
      if (!listed[vertex]) points.push_back({{vertex, vertex, vertex}, static_cast<int32_t>(i)});
      listed[vertex] = true;
    }
  }
  return points;
}

// Each edge once, under the index of the first triangle that has it.
BulkVector<SourcePrimitive> ListEdges(const Mesh& mesh) {
  // The edges that start at each vertex form a list. Looking at its newest few finds an edge's twin
  // in any ordinary mesh, and keeps the hub of a huge fan from taking quadratic time.
  constexpr int kMostLooks = 32;
  constexpr size_t kNone = std::numeric_limits<size_t>::max();
  std::vector<size_t> newest(mesh.data().positions.size(), kNone);
  std::vector<size_t> older;
  BulkVector<SourcePrimitive> edges;
  for (size_t i = 0; i < mesh.primitive_count(); ++i) {
    const auto corners = mesh.Primitive(i);
    for (size_t side = 0; side < 3; ++side) {
      const auto [from, to] = std::minmax(corners[side], corners[(side + 1) % 3]);
      size_t twin = newest[from];
      for (int looks = 1; twin != kNone && edges[twin].vertices[1] != to; ++looks) {
        twin = looks < kMostLooks ? older[twin] : kNone;
      }
      if (twin != kNone) continue;
      older.push_back(std::exchange(newest[from], edges.size()));
      edges.push_back({{from, to, to}, static_cast<int32_t>(i)});
    }
  }
  return edges;
}

}  // namespace

SourcePrimitives::SourcePrimitives(const Mesh& mesh, int corners)
    : mesh_(mesh),
      indices_(mesh.data().indices),
      is_triangle_list_(mesh.data().topology == Topology::kTriangles),
      size_(mesh.primitive_count()) {
  if (corners != mesh.corners_per_primitive()) {
    listed_ = corners == 2 ? ListEdges(mesh) : ListCorners(mesh);
    size_ = listed_.size();
  }
  share_vertices_ = !indices_.empty() || size_ * corners > mesh.data().positions.size();
}

void SourcePrimitives::Read(size_t first, std::span<const uint32_t> order,
                            std::span<SourcePrimitive> out) const {
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = (*this)[order.empty() ? first + i : order[first + i]];
}

}  // namespace rastrum
