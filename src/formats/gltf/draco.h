// KHR_draco_mesh_compression.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "formats/gltf/accessor.h"

namespace draco {
class PointCloud;
}

namespace rastrum::gltf {

class DracoMesh {
 public:
  // `json` is the extension's object, for messages. `declared_count` is the larger of the counts of
  // indices and vertices that the accessors give; a stream that claims far more is refused.
  DracoMesh(Bytes compressed, Json json, size_t declared_count);

  // A list of triangles; empty for a point cloud.
  std::vector<uint32_t> TakeIndices() { return std::move(indices_); }
  // One element for each vertex. It lasts as long as the mesh.
  Layout Attribute(Json unique_id);

 private:
  std::shared_ptr<const draco::PointCloud> points_;
  std::vector<uint32_t> indices_;
  std::deque<BulkVector<std::byte>> arrays_;
  std::deque<BufferView> views_;
};

}  // namespace rastrum::gltf
