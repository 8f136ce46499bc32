#include "formats/gltf/primitive.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "formats/gltf/draco.h"
#include "formats/gltf/scan.h"

namespace rastrum::gltf {
namespace {

constexpr const char* kDraco = "KHR_draco_mesh_compression";

// Many primitives may index one large array of vertices, and each should copy only its share: the
// range that it uses or, if that is mostly gaps, a vertex for each index.
Rows ChooseRows(std::vector<uint32_t>& indices, size_t vertex_count, Json json) {
  if (indices.empty()) return {.count = vertex_count};
  // The usual case is quick to check: with a triangle for each vertex, there is little to save.
  const auto in_range = [last = static_cast<uint32_t>(vertex_count - 1)](uint32_t index) {
    return index <= last;
  };
  if (vertex_count > 0 && indices.size() >= 3 * vertex_count &&
      CountIf<uint32_t>(indices, in_range) == indices.size()) {
    return {.count = vertex_count};
  }

  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const uint32_t index : indices) {
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  if (highest >= vertex_count) {
    json.Fail(
        fmt::format("index {} is out of range: there are {} vertices", highest, vertex_count));
  }
  if (highest - lowest >= indices.size()) return {.count = indices.size(), .list = indices};
  if (lowest > 0) {
    for (uint32_t& index : indices) index -= lowest;
  }
  return {.first = lowest, .count = size_t{highest} - lowest + 1};
}

bool IsUsable(glm::vec3 normal) {
  const float length_squared = glm::dot(normal, normal);
  return length_squared > 0 && length_squared <= std::numeric_limits<float>::max();
}

// Where all normals are zero the mesh is drawn flat, as if it had none. Where some are, they are
// made from the triangles around them.
Mesh WithUsableNormals(MeshData data) {
  const size_t usable = CountIf<glm::vec3>(data.normals, [](glm::vec3 n) { return IsUsable(n); });
  if (usable == 0) {
    data.normals = {};
    data.tangents = {};
  }
  if (usable == data.normals.size()) return Mesh(std::move(data));

  const Mesh faces(
      {.topology = data.topology, .positions = data.positions, .indices = data.indices});
  std::vector<glm::dvec3> sums(data.normals.size(), glm::dvec3(0));
  for (size_t i = 0; i < faces.primitive_count(); ++i) {
    const std::array<uint32_t, 3> corners = faces.Primitive(i);
    const auto corner = [&](size_t c) { return glm::dvec3(data.positions[corners[c]]); };
    const glm::dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const uint32_t vertex : corners) sums[vertex] += area;
  }
  for (size_t v = 0; v < sums.size(); ++v) {
    if (IsUsable(data.normals[v])) continue;
    data.normals[v] = glm::length(sums[v]) > 0 ? glm::normalize(sums[v]) : glm::dvec3(0, 1, 0);
  }
  return Mesh(std::move(data));
}

}  // namespace

Primitive::Primitive(Asset& asset, Json json, size_t material, const UvSets& uv_sets)
    : json_(json), material_(material) {
  constexpr size_t kModes = 7;
  if (const Json mode = json["mode"]) topology_ = static_cast<Topology>(mode.Index(kModes));
  if (!json["attributes"]["POSITION"]) {
    asset.context().Warn("a primitive without POSITION is skipped, as glTF asks");
    return;
  }

  if (const Json draco = json["extensions"][kDraco]) draco_ = &asset.ViewAt(draco["bufferView"]);
  if (const Json indices = json["indices"]) {
    if (!indices_.emplace(asset, indices, 1, 1).is_unsigned())
      indices.Fail("must be unsigned integers");
    copy_bytes_ = element_count() * sizeof(uint32_t);
  }
  attributes_ = FindAttributes(asset, json["attributes"], uv_sets, /*morph=*/false);
  for (const Json target : json["targets"].Items()) {
    targets_.push_back(FindAttributes(asset, target, uv_sets, /*morph=*/true));
  }
  if (draco_ == nullptr) CheckCounts();
}

std::vector<Primitive::Attribute> Primitive::FindAttributes(Asset& asset, Json json,
                                                            const UvSets& uv_sets, bool morph) {
  std::vector<Attribute> found;
  const auto find = [&](Role role, const std::string& name, size_t min_width, size_t max_width) {
    const Json index = json[name.c_str()];
    if (!index) return false;
    const Accessor accessor(asset, index, min_width, max_width);
    if (role == Role::kJoints && !accessor.is_unsigned()) index.Fail("must be unsigned integers");
    const bool whole = !indices_ || accessor.is_sparse();
    const size_t rows = whole ? accessor.count() : std::min(accessor.count(), indices_->count());
    uint64_t& bytes = morph ? morph_bytes_ : copy_bytes_;
    bytes = AddProduct(bytes, rows, max_width * sizeof(float));
    found.push_back({role, name, accessor});
    return true;
  };
  find(Role::kPosition, "POSITION", 3, 3);
  find(Role::kNormal, "NORMAL", 3, 3);
  find(Role::kTangent, "TANGENT", 3, 4);
  find(Role::kColor, "COLOR_0", 3, 4);
  find(Role::kUv0, fmt::format("TEXCOORD_{}", uv_sets[0]), 2, 2);
  find(Role::kUv1, fmt::format("TEXCOORD_{}", uv_sets[1]), 2, 2);
  for (int set = 0; !morph && find(Role::kJoints, fmt::format("JOINTS_{}", set), 4, 4); ++set) {
    if (!find(Role::kWeights, fmt::format("WEIGHTS_{}", set), 4, 4)) {
      json.Fail(fmt::format("has JOINTS_{0} without WEIGHTS_{0}", set));
    }
  }
  return found;
}

void Primitive::CheckCounts() const {
  const auto check = [&](const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) {
      if (attribute.accessor.count() == vertex_count()) continue;
      json_.Fail(fmt::format("has {} vertices but {} values of {}", vertex_count(),
                             attribute.accessor.count(), attribute.name));
    }
  };
  check(attributes_);
  std::ranges::for_each(targets_, check);
}

uint64_t Primitive::count() const {
  const size_t elements = element_count();
  switch (topology_) {
    case Topology::kLines:
      return elements / 2;
    case Topology::kTriangles:
      return elements / 3;
    case Topology::kLineStrip:
      return std::max<size_t>(elements, 1) - 1;
    case Topology::kTriangleStrip:
    case Topology::kTriangleFan:
      return std::max<size_t>(elements, 2) - 2;
    default:
      return elements;
  }
}

MeshPart Primitive::Read() {
  if (draco_ == nullptr) {
    return ReadVertices(indices_ ? indices_->ReadAll<uint32_t>() : std::vector<uint32_t>());
  }

  const Json extension = json_["extensions"][kDraco];
  DracoMesh draco(draco_->bytes(), extension, std::max(element_count(), vertex_count()));
  for (Attribute& attribute : attributes_) {
    const Json id = extension["attributes"][attribute.name.c_str()];
    if (id) attribute.accessor.Redirect(draco.Attribute(id));
    if (attribute.role == Role::kJoints && !attribute.accessor.is_unsigned())
      id.Fail("must be unsigned integers");
  }
  CheckCounts();
  std::vector<uint32_t> indices = draco.TakeIndices();
  if (!indices.empty()) topology_ = Topology::kTriangles;
  return ReadVertices(std::move(indices));
}

MeshPart Primitive::ReadVertices(std::vector<uint32_t> indices) const {
  const Rows rows = ChooseRows(indices, vertex_count(), json_["indices"]);
  MeshPart part{.material = material_};

  // A missing alpha or handedness is 1 in the mesh, and an offset of 0 in a morph target.
  const auto read = [&](const std::vector<Attribute>& attributes, float last_component) {
    MeshData data{.topology = topology_};
    const glm::vec4 fill(last_component);
    for (const auto& [role, name, accessor] : attributes) {
      switch (role) {
        case Role::kPosition:
          data.positions = accessor.Read<glm::vec3>(rows);
          if (!AllFinite({reinterpret_cast<float*>(data.positions.data()), 3 * rows.count})) {
            accessor.json().Fail("holds a position that is not finite");
          }
          break;
        case Role::kNormal:
          data.normals = accessor.Read<glm::vec3>(rows);
          break;
        case Role::kTangent:
          data.tangents = accessor.Read(rows, fill);
          break;
        case Role::kColor:
          data.colors = accessor.Read(rows, fill);
          break;
        case Role::kUv0:
          data.uv0 = accessor.Read<glm::vec2>(rows);
          break;
        case Role::kUv1:
          data.uv1 = accessor.Read<glm::vec2>(rows);
          break;
        case Role::kJoints:
          part.influences.push_back({.joints = accessor.Read<glm::uvec4>(rows)});
          break;
        case Role::kWeights:
          part.influences.back().weights = accessor.Read<glm::vec4>(rows);
          break;
      }
    }
    return data;
  };
  MeshData data = read(attributes_, 1);
  for (const std::vector<Attribute>& target : targets_)
    part.morph_targets.push_back(read(target, 0));
  if (rows.list.empty()) data.indices = std::move(indices);
  part.mesh = WithUsableNormals(std::move(data));
  return part;
}

}  // namespace rastrum::gltf
