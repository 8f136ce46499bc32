#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "rastrum/mesh.h"

namespace rastrum {

struct ClusterCut;
struct ClusteredMesh;

// What the copies of a Mesh share.
struct Mesh::State {
  template <class T>
  class Cached {
   public:
    template <class Make>
    const T& Get(const Make& make) const {
      std::call_once(made_, [&] { value_ = std::make_shared<const T>(make()); });
      return *value_;
    }

   private:
    mutable std::once_flag made_;
    mutable std::shared_ptr<const T> value_;
  };

  explicit State(MeshData arrays);

  // `data` has the primitives and the number of vertices of `original`, and other values.
  static Mesh Deformed(const Mesh& original, MeshData data);

  // A mesh that is only clusters, which must outlive it.
  static Mesh Borrowing(const ClusteredMesh& clusters, Topology topology, Attributes attributes,
                        size_t primitives);

  MeshData data;
  Attributes attributes;
  size_t primitive_count;
  std::optional<Mesh> original;  // of a deformed mesh
  const ClusteredMesh* borrowed = nullptr;

  // The pipeline keeps the mesh cut into clusters here, once for each way it has been drawn.
  std::array<Cached<ClusterCut>, 6> cuts;
  std::array<Cached<ClusteredMesh>, 6> clusters;
};

}  // namespace rastrum
