#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <utility>
#include <vector>

#include "rastrum/color.h"

namespace rastrum {

// How vertices are joined. The values are glTF's and OpenGL's.
enum class Topology {
  kPoints,
  kLines,
  kLineLoop,
  kLineStrip,
  kTriangles,
  kTriangleStrip,
  kTriangleFan,
};

// Vertex arrays. Each is either empty or as long as `positions`.
struct MeshData {
  Topology topology = Topology::kTriangles;
  std::vector<glm::vec3> positions{};
  std::vector<glm::vec3> normals{};
  std::vector<Color> colors{};   // linear
  std::vector<glm::vec2> uv0{};  // (0, 0) is the top left corner of a texture
  std::vector<glm::vec2> uv1{};
  std::vector<glm::vec4> tangents{};  // w is the handedness, 1 or -1
  std::vector<uint32_t> indices{};    // empty means 0, 1, 2...
};

// Which of the optional arrays a mesh has.
struct Attributes {
  bool normals = false;
  bool colors = false;
  bool uv0 = false;
  bool uv1 = false;
  bool tangents = false;
};

// Geometry that no longer changes. Copies are cheap, share everything, and may be drawn from
// several threads at once. The first draw cuts the mesh into clusters and keeps them.
class Mesh {
 public:
  // Throws if an array has the wrong length or an index is out of range. Vertices left over after
  // the last whole primitive are ignored.
  explicit Mesh(MeshData data = {});

  const MeshData& data() const;
  Attributes attributes() const;

  // 1 for points, 2 for lines and 3 for triangles.
  int corners_per_primitive() const;
  size_t primitive_count() const;
  // The vertex indices of one primitive, with strips and fans undone and their winding kept.
  // Points and lines repeat their last vertex.
  std::array<uint32_t, 3> Primitive(size_t index) const;

  // Defined in src/core/mesh_state.h.
  struct State;
  const State& state() const { return *state_; }

 private:
  Mesh(std::in_place_t /*unlike MeshData*/, std::shared_ptr<const State> state)
      : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace rastrum
