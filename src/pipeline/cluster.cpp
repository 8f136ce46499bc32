#include "pipeline/cluster.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "core/mesh_state.h"
#include "core/parallel.h"
#include "pipeline/source_primitives.h"
#include "pipeline/spatial_order.h"

namespace rastrum {
namespace {

// Every CPU has registers of this size.
using Four = float __attribute__((vector_size(4 * sizeof(float))));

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

// Numbers the vertices of one cluster in the order of their first use. Each is looked for in one
// place, which needs no branch. The rare one that another has pushed out gets a second number.
class VertexNumbering {
 public:
  explicit VertexNumbering(bool finds_repeats) : finds_repeats_(finds_repeats) {}

  uint32_t NumberOf(uint32_t vertex) {
    vertices_[count_] = vertex;
    if (!finds_repeats_) return count_++;
    uint16_t& entry = numbers_[(vertex * 2654435761U) >> (32 - kTableBits)];
    // An entry left from an earlier cluster may point past this one's vertices.
    const uint32_t guess = std::min<uint32_t>(entry, count_);
    const uint32_t number = vertices_[guess] == vertex ? guess : count_;
    entry = static_cast<uint16_t>(number);
    count_ += number == count_ ? 1 : 0;
    return number;
  }

  // Gives the vertices in whole groups, and starts again.
  std::span<const uint32_t> Finish() {
    const size_t padded = size_t{count_ + kLanes - 1} / kLanes * kLanes;
    std::fill(&vertices_[std::exchange(count_, 0)], &vertices_[padded], vertices_[0]);
    return std::span(vertices_).first(padded);
  }

 private:
  static constexpr int kTableBits = 12;
  const bool finds_repeats_;
  uint32_t count_ = 0;
  std::array<uint16_t, 1 << kTableBits> numbers_{};
  std::array<uint32_t, kMaxClusterVertices + 1> vertices_{};
};

// Fills in the cluster and its primitives, and returns its vertices.
template <int kCorners>
std::span<const uint32_t> CutCluster(size_t cluster, std::span<const SourcePrimitive> primitives,
                                     VertexNumbering& numbering, ClusterCut& cut) {
  Indices* indices = &cut.indices[cluster * kClusterPrimitives];
  int32_t* mesh_indices = &cut.mesh_indices[cluster * kClusterPrimitives];
  for (size_t i = 0; i < primitives.size(); ++i) {
    uint32_t number = 0;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; ++corner) {
      if (corner < kCorners) number = numbering.NumberOf(primitives[i].vertices[corner]);
      indices[i].byte_offsets[corner] = static_cast<uint16_t>(number * sizeof(ScreenVertex));
    }
    indices[i].in_cluster = static_cast<uint16_t>(i);
    mesh_indices[i] = primitives[i].mesh_index;
  }
  // The last primitive fills the spare lanes.
  std::fill(indices + primitives.size(), indices + kClusterPrimitives,
            indices[primitives.size() - 1]);

  const std::span<const uint32_t> vertices = numbering.Finish();
  cut.clusters[cluster] = {0, static_cast<uint16_t>(vertices.size() / kLanes),
                           static_cast<uint16_t>(primitives.size())};
  return vertices;
}

ClusterCut CutMesh(const Mesh& mesh, int corners, bool may_reorder) {
  const SourcePrimitives primitives(mesh, corners);
  const BulkVector<uint32_t> order =
      may_reorder ? OrderIfScattered(primitives, mesh.data().positions, kClusterPrimitives)
                  : BulkVector<uint32_t>();

  const size_t count = (primitives.size() + kClusterPrimitives - 1) / kClusterPrimitives;
  ClusterCut cut;
  cut.clusters.resize(count);
  cut.indices.resize(count * kClusterPrimitives);
  cut.mesh_indices.resize(count * kClusterPrimitives);
  cut.vertices.resize((count + kClustersPerTask - 1) / kClustersPerTask);
  const auto cut_cluster = corners == 3   ? CutCluster<3>
                           : corners == 2 ? CutCluster<2>
                                          : CutCluster<1>;
  ParallelForRanges(count, kClustersPerTask, [&](size_t begin, size_t end) {
    VertexNumbering numbering(primitives.share_vertices());
    std::array<SourcePrimitive, kClusterPrimitives> own;
    std::array<uint32_t, kClustersPerTask * kMaxClusterVertices> vertices;
    uint32_t* vertices_end = vertices.data();
    for (size_t cluster = begin; cluster < end; ++cluster) {
      const size_t first = cluster * kClusterPrimitives;
      const size_t size = std::min(primitives.size() - first, own.size());
      primitives.Read(first, order, std::span(own).first(size));
      vertices_end =
          std::ranges::copy(cut_cluster(cluster, {own.data(), size}, numbering, cut), vertices_end)
              .out;
    }
    cut.vertices[begin / kClustersPerTask].assign(vertices.data(), vertices_end);
  });

  for (Cluster& cluster : cut.clusters) {
    cluster.first_vertex_group =
        std::exchange(cut.vertex_groups, cut.vertex_groups + cluster.vertex_groups);
  }
  return cut;
}

void CopyVertices(const MeshData& data, std::span<const uint32_t> vertices,
                  const AttributeRows& rows, Lanes<float>* first_row) {
  const auto copy = [&](const auto& array, int row) {
    if (row < 0) return;
    const auto* values = array.data();
    Lanes<float>* group = first_row + row;
    for (size_t first = 0; first < vertices.size(); first += kLanes, group += rows.count) {
      for (size_t lane = 0; lane < kLanes; lane += 4) {
        const auto a = values[vertices[first + lane]];
        const auto b = values[vertices[first + lane + 1]];
        const auto c = values[vertices[first + lane + 2]];
        const auto d = values[vertices[first + lane + 3]];
        for (int axis = 0; axis < a.length(); ++axis) {
          const Four four{a[axis], b[axis], c[axis], d[axis]};
          std::memcpy(&group[axis][lane], &four, sizeof(four));
        }
      }
    }
  };
  copy(data.positions, 0);
  copy(data.normals, rows.normal);
  copy(data.colors, rows.color);
  copy(data.uv0, rows.uv0);
  copy(data.uv1, rows.uv1);
  copy(data.tangents, rows.tangent);
}

ClusteredMesh FillClusters(const Mesh& mesh, int corners, const ClusterCut& cut) {
  ClusteredMesh result{corners, RowsFor(mesh.attributes()), cut.clusters, cut.indices,
                       cut.mesh_indices};
  result.bounds.assign((cut.clusters.size() + kLanes - 1) / kLanes, BoundsGroup{});
  result.vertex_rows.resize(size_t{cut.vertex_groups} * result.rows.count);
  ParallelForRanges(cut.clusters.size(), kClustersPerTask, [&](size_t begin, size_t end) {
    std::span<const uint32_t> vertices = cut.vertices[begin / kClustersPerTask];
    for (size_t index = begin; index < end; ++index) {
      const Cluster& cluster = cut.clusters[index];
      const size_t count = size_t{cluster.vertex_groups} * kLanes;
      CopyVertices(mesh.data(), vertices.first(count), result.rows,
                   &result.vertex_rows[size_t{cluster.first_vertex_group} * result.rows.count]);
      MeasureBounds(index, result);
      vertices = vertices.subspan(count);
    }
  });
  return result;
}

}  // namespace

constexpr std::array<std::array<Indices, kClusterPrimitives>, 3> kUnsharedIndices = [] {
  std::array<std::array<Indices, kClusterPrimitives>, 3> table{};
  for (int corners = 1; corners <= 3; ++corners) {
    for (int i = 0; i < kClusterPrimitives; ++i) {
      const auto offset = [&](int corner) {
        const int vertex = corners * i + std::min(corner, corners - 1);
        return static_cast<uint16_t>(vertex * sizeof(ScreenVertex));
      };
      table[corners - 1][i] = {{offset(0), offset(1), offset(2)}, static_cast<uint16_t>(i)};
    }
  }
  return table;
}();

// NaN coordinates drop out. Infinite ones make a box that is never culled.
void MeasureBounds(size_t index, ClusteredMesh& mesh) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();

  const Cluster& cluster = mesh.clusters[index];
  for (size_t axis = 0; axis < 3; ++axis) {
    Four low = Four{} + kInfinity;
    Four high = -low;
    for (size_t group = 0; group < cluster.vertex_groups; ++group) {
      const Lanes<float>& row =
          mesh.vertex_rows[(cluster.first_vertex_group + group) * mesh.rows.count + axis];
      for (const Four& values : std::bit_cast<std::array<Four, kLanes / 4>>(row)) {
        low = values < low ? values : low;
        high = values > high ? values : high;
      }
    }
    BoundsGroup& bounds = mesh.bounds[index / kLanes];
    bounds.low[axis][index % kLanes] = std::min({low[0], low[1], low[2], low[3]});
    bounds.high[axis][index % kLanes] = std::max({high[0], high[1], high[2], high[3]});
  }
}

const ClusteredMesh& ClustersOf(const Mesh& mesh, Fill fill, bool may_reorder) {
  if (mesh.state().borrowed != nullptr) return *mesh.state().borrowed;
  const int corners = std::min(mesh.corners_per_primitive(), 3 - static_cast<int>(fill));
  const size_t way = 2 * (corners - 1) + (may_reorder ? 1 : 0);
  return mesh.state().clusters[way].Get([&] {
    const Mesh& original = mesh.state().original ? *mesh.state().original : mesh;
    return FillClusters(mesh, corners, original.state().cuts[way].Get([&] {
      return CutMesh(original, corners, may_reorder);
    }));
  });
}

}  // namespace rastrum
