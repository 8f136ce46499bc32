#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "rastrum/mesh.h"

namespace rastrum {

struct ClusteredMesh;

// What the copies of a Mesh share.
struct Mesh::State {
  MeshData data;

  // The pipeline keeps the mesh cut into clusters here, once for each way it has been drawn.
  struct Clusters {
    std::once_flag built;
    std::shared_ptr<const ClusteredMesh> mesh;
  };
  mutable std::array<Clusters, 6> clusters;
};

}  // namespace rastrum
