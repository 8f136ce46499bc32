// Stage 0, once for each mesh: cut it into clusters, which are culled, transformed and binned
// whole.
//
// In: a Mesh. Out: runs of 128 primitives, each with its own copy of the vertices that it uses,
// laid out for wide loads, and its bounding box. Every primitive remembers its index in the mesh.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/screen.h"
#include "rastrum/memory.h"
#include "rastrum/mesh.h"
#include "rastrum/pipeline.h"

namespace rastrum {

inline constexpr int kClusterPrimitives = 128;

inline constexpr int kMaxClusterVertices = 3 * kClusterPrimitives;
inline constexpr size_t kClustersPerTask = 32;

struct Cluster {
  uint32_t first_vertex_group;
  uint16_t vertex_groups;
  uint16_t primitives;
};

// The boxes of sixteen clusters.
struct BoundsGroup {
  std::array<Lanes<float>, 3> low;
  std::array<Lanes<float>, 3> high;
};

// Those of any cluster whose primitives share no vertices, for one, two and three corners.
extern const std::array<std::array<Indices, kClusterPrimitives>, 3> kUnsharedIndices;

// Which primitives and vertices each cluster has. The poses of an animated mesh share this.
struct ClusterCut {
  std::vector<Cluster> clusters;
  BulkVector<Indices> indices;                  // kClusterPrimitives for each cluster
  BulkVector<int32_t> mesh_indices;             // likewise: each primitive's index in the Mesh
  std::vector<std::vector<uint32_t>> vertices;  // in the Mesh, for each range of clusters
  uint32_t vertex_groups = 0;
};

struct ClusteredMesh {
  int corners;  // of each primitive
  AttributeRows rows;
  // These three are the cut's. Without indices, each primitive has the next vertices, in sixteens.
  // Without mesh indices, primitives are in the order of the Mesh.
  std::span<const Cluster> clusters{};
  std::span<const Indices> indices{};
  std::span<const int32_t> mesh_indices{};
  BulkVector<BoundsGroup> bounds{};
  BulkVector<Lanes<float>> vertex_rows{};  // rows.count for each group of vertices

  const Indices* IndicesOf(int cluster) const {
    return indices.empty() ? kUnsharedIndices[corners - 1].data()
                           : &indices[static_cast<size_t>(cluster) * kClusterPrimitives];
  }
  int32_t MeshIndexOf(const Primitive& primitive) const {
    const size_t place = static_cast<size_t>(primitive.header->cluster) * kClusterPrimitives +
                         primitive.indices.in_cluster;
    return mesh_indices.empty() ? static_cast<int32_t>(place) : mesh_indices[place];
  }
};

// Sets a cluster's box from its vertices.
void MeasureBounds(size_t index, ClusteredMesh& mesh);

// Built by the first call and kept with the mesh. If the draw's result does not depend on the
// order of its primitives, `may_reorder` lets a scattered mesh be sorted into compact clusters.
const ClusteredMesh& ClustersOf(const Mesh& mesh, Fill fill, bool may_reorder);

}  // namespace rastrum
