#include "pipeline/cluster.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "core/mesh_state.h"
#include "core/parallel.h"
#include "pipeline/spatial_order.h"

namespace rastrum {
namespace {

constexpr size_t kClustersPerTask = 32;

BulkVector<SourcePrimitive> ListPrimitives(const Mesh& mesh) {
  BulkVector<SourcePrimitive> primitives(mesh.primitive_count());
  ParallelForRanges(primitives.size(), 1 << 14, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      primitives[i] = {mesh.Primitive(i), static_cast<int32_t>(i)};
  });
  return primitives;
}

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

AttributeRows RowsFor(const Attributes& has) {
  AttributeRows rows;
  const auto take = [&rows](bool present, int count) {
    return present ? std::exchange(rows.count, rows.count + count) : -1;
  };
  rows.normal = take(has.normals, 3);
  rows.color = take(has.colors, 4);
  rows.uv0 = take(has.uv0, 2);
  rows.uv1 = take(has.uv1, 2);
  rows.tangent = take(has.tangents, 4);
  return rows;
}

// Numbers the vertices of one cluster in the order of their first use.
class VertexNumbering {
 public:
  VertexNumbering() { numbers_.fill(kUnused); }

  int NumberOf(uint32_t vertex) {
    size_t place = (vertex * 2654435761U) >> (32 - kTableBits);
    while (numbers_[place] != kUnused && vertices_[numbers_[place]] != vertex) {
      place = (place + 1) % numbers_.size();
    }
    if (numbers_[place] == kUnused) {
      numbers_[place] = static_cast<int16_t>(count_);
      vertices_[count_++] = vertex;
    }
    return numbers_[place];
  }
  int count() const { return count_; }

 private:
  static constexpr int kTableBits = 11;
  static constexpr int16_t kUnused = -1;
  std::array<int16_t, 1 << kTableBits> numbers_;
  std::array<uint32_t, kMaxClusterVertices> vertices_;
  int count_ = 0;
};

class ClusterBuilder {
 public:
  ClusterBuilder(const MeshData& data, std::span<const SourcePrimitive> primitives,
                 ClusteredMesh& result)
      : data_(data), primitives_(primitives), result_(result) {}

  void Build() {
    const size_t count = (primitives_.size() + kClusterPrimitives - 1) / kClusterPrimitives;
    result_.clusters.resize(count);
    result_.indices.resize(count * kClusterPrimitives);
    result_.mesh_indices.resize(count * kClusterPrimitives);
    result_.bounds.assign((count + kLanes - 1) / kLanes, BoundsGroup{});
    ParallelForRanges(count, kClustersPerTask, [this](size_t begin, size_t end) {
      for (size_t cluster = begin; cluster < end; ++cluster) NumberCorners(cluster);
    });

    uint32_t groups = 0;
    for (Cluster& cluster : result_.clusters) {
      cluster.first_vertex_group = std::exchange(groups, groups + cluster.vertex_groups);
    }
    result_.vertex_rows.resize(size_t{groups} * result_.rows.count);
    ParallelForRanges(count, kClustersPerTask, [this](size_t begin, size_t end) {
      for (size_t cluster = begin; cluster < end; ++cluster) CopyVertices(cluster);
    });
  }

 private:
  std::span<const SourcePrimitive> PrimitivesOf(size_t cluster) const {
    const auto rest = primitives_.subspan(cluster * kClusterPrimitives);
    return rest.first(std::min<size_t>(rest.size(), kClusterPrimitives));
  }

  uint16_t& Offset(size_t cluster, size_t primitive, int corner) {
    return result_.indices[cluster * kClusterPrimitives + primitive].byte_offsets[corner];
  }

  void NumberCorners(size_t cluster) {
    const auto primitives = PrimitivesOf(cluster);
    VertexNumbering numbering;
    for (size_t i = 0; i < kClusterPrimitives; ++i) {
      // The last primitive fills the spare lanes.
      const SourcePrimitive& primitive = primitives[std::min(i, primitives.size() - 1)];
      int number = 0;
      for (int corner = 0; corner < 3; ++corner) {
        if (corner < result_.corners) number = numbering.NumberOf(primitive.vertices[corner]);
        Offset(cluster, i, corner) = static_cast<uint16_t>(number * sizeof(ScreenVertex));
      }
      result_.indices[cluster * kClusterPrimitives + i].in_cluster = static_cast<uint16_t>(i);
      result_.mesh_indices[cluster * kClusterPrimitives + i] = primitive.mesh_index;
    }
    result_.clusters[cluster] = {0,
                                 static_cast<uint16_t>((numbering.count() + kLanes - 1) / kLanes),
                                 static_cast<uint16_t>(primitives.size())};
  }

  void CopyVertices(size_t index) {
    const Cluster& cluster = result_.clusters[index];
    const auto primitives = PrimitivesOf(index);
    std::array<uint32_t, kMaxClusterVertices> all_vertices;
    const auto vertices = std::span(all_vertices).first(size_t{cluster.vertex_groups} * kLanes);
    std::ranges::fill(vertices.last(kLanes), primitives[0].vertices[0]);
    for (size_t i = 0; i < primitives.size(); ++i) {
      for (int corner = 0; corner < result_.corners; ++corner) {
        vertices[Offset(index, i, corner) / sizeof(ScreenVertex)] = primitives[i].vertices[corner];
      }
    }

    const AttributeRows& rows = result_.rows;
    Lanes<float>* first_row = &result_.vertex_rows[size_t{cluster.first_vertex_group} * rows.count];
    const auto copy = [&](const auto& values, int row) {
      if (row < 0) return;
      for (size_t i = 0; i < vertices.size(); ++i) {
        const auto value = values[vertices[i]];
        Lanes<float>* group = first_row + i / kLanes * rows.count + row;
        for (int axis = 0; axis < value.length(); ++axis) group[axis][i % kLanes] = value[axis];
      }
    };
    copy(data_.positions, 0);
    copy(data_.normals, rows.normal);
    copy(data_.colors, rows.color);
    copy(data_.uv0, rows.uv0);
    copy(data_.uv1, rows.uv1);
    copy(data_.tangents, rows.tangent);
    MeasureBounds(index, vertices);
  }

  // NaN coordinates drop out. Infinite ones make a box that is never culled.
  void MeasureBounds(size_t cluster, std::span<const uint32_t> vertices) {
    glm::vec3 low(std::numeric_limits<float>::infinity());
    glm::vec3 high = -low;
    for (const uint32_t vertex : vertices) {
      const glm::vec3& p = data_.positions[vertex];
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    for (int axis = 0; axis < 3; ++axis) {
      result_.bounds[cluster / kLanes].low[axis][cluster % kLanes] = low[axis];
      result_.bounds[cluster / kLanes].high[axis][cluster % kLanes] = high[axis];
    }
  }

  const MeshData& data_;
  std::span<const SourcePrimitive> primitives_;
  ClusteredMesh& result_;
};

}  // namespace

const ClusteredMesh& ClustersOf(const Mesh& mesh, Fill fill, bool may_reorder) {
  const int corners = std::min(mesh.corners_per_primitive(), 3 - static_cast<int>(fill));
  Mesh::State::Clusters& cached = mesh.state().clusters[2 * (corners - 1) + (may_reorder ? 1 : 0)];
  std::call_once(cached.built, [&] {
    BulkVector<SourcePrimitive> primitives = corners == mesh.corners_per_primitive()
                                                 ? ListPrimitives(mesh)
                                             : corners == 2 ? ListEdges(mesh)
                                                            : ListCorners(mesh);
    if (may_reorder) SortIfScattered(primitives, mesh.data().positions, kClusterPrimitives);
    auto result = std::make_shared<ClusteredMesh>();
    result->corners = corners;
    result->rows = RowsFor(mesh.attributes());
    ClusterBuilder(mesh.data(), primitives, *result).Build();
    cached.mesh = std::move(result);
  });
  return *cached.mesh;
}

}  // namespace rastrum
