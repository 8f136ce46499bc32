#include "rastrum/mesh.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/mesh_state.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

void CheckArrays(const MeshData& data) {
  const size_t vertices = data.positions.size();
  const auto check_length = [vertices](const char* name, size_t length) {
    if (length == 0 || length == vertices) return;
    throw Error("mesh has " + std::to_string(vertices) + " positions but " +
                std::to_string(length) + " " + name);
  };
  check_length("normals", data.normals.size());
  check_length("colors", data.colors.size());
  check_length("uv0", data.uv0.size());
  check_length("uv1", data.uv1.size());
  check_length("tangents", data.tangents.size());

  // Several times as fast as finding the largest index, for which SSE2 has no instruction.
  const auto limit = static_cast<uint32_t>(std::min<size_t>(vertices, UINT32_MAX));
  uint32_t out_of_range = 0;
  for (const uint32_t index : data.indices) out_of_range |= index >= limit ? 1U : 0U;
  if (out_of_range != 0) {
    const uint32_t largest = std::ranges::max(data.indices);
    throw Error("mesh index " + std::to_string(largest) + " is out of range: there are " +
                std::to_string(vertices) + " vertices");
  }
}

size_t ElementCount(const MeshData& data) {
  return data.indices.empty() ? data.positions.size() : data.indices.size();
}

int CornersOf(Topology topology) {
  if (topology == Topology::kPoints) return 1;
  return topology < Topology::kTriangles ? 2 : 3;
}

size_t PrimitiveCount(const MeshData& data) {
  const size_t elements = ElementCount(data);
  const auto corners = static_cast<size_t>(CornersOf(data.topology));
  if (elements < corners) return 0;
  switch (data.topology) {
    case Topology::kLineLoop:
      return elements;
    case Topology::kLineStrip:
    case Topology::kTriangleStrip:
    case Topology::kTriangleFan:
      return elements - corners + 1;
    default:
      return elements / corners;
  }
}

}  // namespace

Mesh::State::State(MeshData arrays)
    : data(std::move(arrays)),
      attributes{.normals = !data.normals.empty(),
                 .colors = !data.colors.empty(),
                 .uv0 = !data.uv0.empty(),
                 .uv1 = !data.uv1.empty(),
                 .tangents = !data.tangents.empty()},
      primitive_count(PrimitiveCount(data)) {}

Mesh::Mesh(MeshData data) {
  CheckArrays(data);
  state_ = std::make_shared<State>(std::move(data));
}

Mesh Mesh::State::Deformed(const Mesh& original, MeshData data) {
  auto state = std::make_shared<State>(std::move(data));
  state->original = original;
  return {std::in_place, std::move(state)};
}

Mesh Mesh::State::Borrowing(const ClusteredMesh& clusters, Topology topology, Attributes attributes,
                            size_t primitives) {
  auto state = std::make_shared<State>(MeshData{.topology = topology});
  state->attributes = attributes;
  state->primitive_count = primitives;
  state->borrowed = &clusters;
  return {std::in_place, std::move(state)};
}

const MeshData& Mesh::data() const { return state_->data; }
Attributes Mesh::attributes() const { return state_->attributes; }
int Mesh::corners_per_primitive() const { return CornersOf(data().topology); }
size_t Mesh::primitive_count() const { return state_->primitive_count; }

std::array<uint32_t, 3> Mesh::Primitive(size_t index) const {
  const MeshData& mesh = data();
  const auto vertices = [&mesh](size_t a, size_t b, size_t c) -> std::array<uint32_t, 3> {
    if (!mesh.indices.empty()) return {mesh.indices[a], mesh.indices[b], mesh.indices[c]};
    return {static_cast<uint32_t>(a), static_cast<uint32_t>(b), static_cast<uint32_t>(c)};
  };
  switch (mesh.topology) {
    case Topology::kPoints:
      return vertices(index, index, index);
    case Topology::kLines:
      return vertices(2 * index, 2 * index + 1, 2 * index + 1);
    case Topology::kLineLoop:
    case Topology::kLineStrip: {
      const size_t next = index + 1 == ElementCount(mesh) ? 0 : index + 1;
      return vertices(index, next, next);
    }
    case Topology::kTriangleStrip:
      return vertices(index, index + 1 + index % 2, index + 2 - index % 2);
    case Topology::kTriangleFan:
      return vertices(index + 1, index + 2, 0);
    default:
      return vertices(3 * index, 3 * index + 1, 3 * index + 2);
  }
}

}  // namespace rastrum
