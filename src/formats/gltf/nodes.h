// The parts of a glTF file that place and move its meshes.
#pragma once

#include <vector>

#include "formats/gltf/accessor.h"
#include "scene/animation_graph.h"

namespace rastrum::gltf {

// The nodes, with the cameras and lights of the default scene, but without instances. `meshes` has
// an empty entry for each mesh. A file without scenes shows all nodes, and one without nodes all
// meshes.
AnimationGraph ReadNodes(Asset& asset);

// EXT_mesh_gpu_instancing on one node.
class Instances {
 public:
  Instances() = default;
  Instances(Asset& asset, Json extension);

  size_t count() const { return count_; }
  std::vector<glm::dmat4> Read() const;

 private:
  std::optional<Accessor> translations_;
  std::optional<Accessor> rotations_;
  std::optional<Accessor> scales_;
  size_t count_ = 0;
};

// These two need the graph's nodes and meshes.
void ReadSkins(Asset& asset, AnimationGraph& graph);
void ReadAnimations(Asset& asset, AnimationGraph& graph);

}  // namespace rastrum::gltf
