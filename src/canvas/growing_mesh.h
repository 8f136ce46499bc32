// The canvas's pending primitives of one kind. They are written straight into the pipeline's
// clusters, which saves a copy and half the memory.
#pragma once

#include <cstddef>
#include <vector>

#include "core/pages.h"
#include "pipeline/cluster.h"
#include "rastrum/canvas.h"

namespace rastrum {

class GrowingMesh {
 public:
  static constexpr int kMostPrimitives = 1 << 20;

  explicit GrowingMesh(int corners) : clustered_{.corners = corners, .rows = kRows} {}

  int corners() const { return clustered_.corners; }
  bool empty() const { return primitives_ == 0; }

  // Keeps the memory.
  void Clear() { primitives_ = 0; }

  // One primitive, given as corners() vertices.
  template <class... Vertices>
  void Add(float z, const Vertices&... vertices) {
    if (primitives_ % kLanes == 0) AddGroups();
    size_t index = sizeof...(vertices) * primitives_++;
    const auto* place =
        reinterpret_cast<const std::byte*>(clustered_.vertex_rows.data()) + index * kVertexBytes;
    ClaimLines(place + kPageBytes, sizeof...(vertices) * kVertexBytes);
    (Write(index++, vertices, z), ...);
  }

  // To be drawn solid and in order, before this changes. It has no arrays of its own.
  Mesh AsMesh();

 private:
  static constexpr AttributeRows kRows{.color = 3, .count = 7};
  static constexpr size_t kVertexBytes = kRows.count * sizeof(float);

  void Write(size_t index, const Vertex& vertex, float z) {
    Lanes<float>* rows = &clustered_.vertex_rows[index / kLanes * kRows.count];
    const size_t lane = index % kLanes;
    rows[0][lane] = vertex.position.x;
    rows[1][lane] = vertex.position.y;
    rows[2][lane] = z;
    for (int channel = 0; channel < 4; ++channel) {
      rows[kRows.color + channel][lane] = vertex.color[channel];
    }
  }

  // For sixteen more primitives.
  void AddGroups();
  void FillSpareLanes();

  size_t primitives_ = 0;
  std::vector<Cluster> clusters_;
  ClusteredMesh clustered_;
};

}  // namespace rastrum
