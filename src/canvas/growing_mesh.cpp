#include "canvas/growing_mesh.h"

#include <algorithm>
#include <array>

#include "core/mesh_state.h"
#include "core/parallel.h"

namespace rastrum {

void GrowingMesh::AddGroups() {
  BulkVector<Lanes<float>>& rows = clustered_.vertex_rows;
  const size_t rows_per_step = static_cast<size_t>(corners()) * kRows.count;
  const size_t needed = (primitives_ / kLanes + 1) * rows_per_step;
  // Copying and fresh pages would cost as much as drawing does. Room that is never used is free.
  if (needed > rows.capacity()) {
    rows.reserve(std::min(16 * rows.capacity(), kMostPrimitives / kLanes * rows_per_step));
  }
  rows.resize(needed);
}

// With the last vertex, which leaves the bounds as they are.
void GrowingMesh::FillSpareLanes() {
  BulkVector<Lanes<float>>& rows = clustered_.vertex_rows;
  const size_t last = primitives_ * corners() - 1;
  const size_t last_group = last / kLanes * kRows.count;
  for (size_t row = last_group; row < rows.size(); ++row) {
    const size_t used = row < last_group + kRows.count ? last % kLanes + 1 : 0;
    const float value = rows[last_group + row % kRows.count][last % kLanes];
    std::fill(rows[row].begin() + used, rows[row].end(), value);
  }
}

Mesh GrowingMesh::AsMesh() {
  FillSpareLanes();
  clusters_.clear();
  for (size_t first = 0; first < primitives_; first += kClusterPrimitives) {
    const size_t count = std::min<size_t>(primitives_ - first, kClusterPrimitives);
    clusters_.push_back({static_cast<uint32_t>(first / kLanes * corners()),
                         static_cast<uint16_t>((count + kLanes - 1) / kLanes * corners()),
                         static_cast<uint16_t>(count)});
  }
  clustered_.clusters = clusters_;
  clustered_.bounds.assign((clusters_.size() + kLanes - 1) / kLanes, BoundsGroup{});
  ParallelForRanges(clusters_.size(), kClustersPerTask, [this](size_t begin, size_t end) {
    for (size_t cluster = begin; cluster < end; ++cluster) MeasureBounds(cluster, clustered_);
  });
  constexpr std::array kTopologies{Topology::kPoints, Topology::kLines, Topology::kTriangles};
  return Mesh::State::Borrowing(clustered_, kTopologies[corners() - 1], {.colors = true},
                                primitives_);
}

}  // namespace rastrum
