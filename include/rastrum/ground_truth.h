// A picture together with what each of its pixels shows: depth, normals, ids and more.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "rastrum/image.h"
#include "rastrum/prepared_scene.h"
#include "rastrum/render.h"

namespace rastrum {

enum class Space {
  kCamera,  // with Camera::axes
  kWorld,
};

// Values of the caller's own, to be interpolated.
struct VertexAttribute {
  int channels = 1;
  // For each of Scene::objects, `channels` values a vertex. An empty span gives zeros.
  std::vector<std::span<const float>> of_object{};
};

// What to work out. The rest costs nothing, and without colour nothing is shaded.
struct Outputs {
  bool color = false;
  bool depth = false;
  bool normal = false;
  bool instance = false;
  bool face = false;
  bool barycentric = false;
  bool uv = false;
  bool position = false;
  std::vector<VertexAttribute> attributes{};

  Space normal_space = Space::kCamera;
  Space position_space = Space::kWorld;
};

// All but the colour describe the one primitive at the pixel's centre, however the colour is
// anti-aliased, and are 0 where there is none. A transparent surface counts unless its alpha is 0.
// What was not asked for is empty.
struct GroundTruth {
  Image color{};
  Grid<float> depth{};  // along the camera's axis, in scene units
  // Of unit length, and on the side that the camera sees: from the mesh's normals, or else the
  // face's.
  Grid<glm::vec3> normal{};
  Grid<int32_t> instance{};       // 1 + the index in Scene::objects
  Grid<int32_t> face{};           // the primitive's index in its mesh, or -1
  Grid<glm::vec3> barycentric{};  // the weights of the corners of Mesh::Primitive(face)
  Grid<glm::vec2> uv{};           // MeshData::uv0
  Grid<glm::vec3> position{};
  std::vector<BulkVector<float>> attributes{};  // each by row, then column, then channel
};

// Throws as Render() does, and if an attribute has the wrong length.
GroundTruth RenderGroundTruth(const PreparedScene& scene, const Camera& camera,
                              const Outputs& outputs, const RenderOptions& options = {});

// A camera with the size of its picture.
struct Shot {
  Camera camera{};
  int width = 512;
  int height = 512;
};

// One result for each shot, whose size replaces that of the options. Small shots are drawn side by
// side, so options.on_warning may be called from several threads.
std::vector<GroundTruth> RenderGroundTruth(const PreparedScene& scene, std::span<const Shot> shots,
                                           const Outputs& outputs,
                                           const RenderOptions& options = {});

}  // namespace rastrum
