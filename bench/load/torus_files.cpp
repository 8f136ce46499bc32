#include "torus_files.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

namespace rastrum::bench {
namespace {

using Triangle = std::array<uint32_t, 3>;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 uv;
};

std::vector<Vertex> Vertices(uint32_t side) {
  std::vector<Vertex> vertices;
  for (uint32_t row = 0; row < side; ++row) {
    for (uint32_t column = 0; column < side; ++column) {
      const glm::vec2 uv = glm::vec2(column, row) / static_cast<float>(side);
      const glm::vec2 angle = uv * (2 * std::numbers::pi_v<float>);
      const glm::vec3 ring(std::cos(angle.x), std::sin(angle.x), 0);
      const glm::vec3 normal = ring * std::cos(angle.y) + glm::vec3(0, 0, std::sin(angle.y));
      const float radius = 1 + 0.05F * std::sin(17 * angle.x) * std::sin(9 * angle.y);
      vertices.push_back({3.F * ring + radius * normal, normal, uv});
    }
  }
  return vertices;
}

std::vector<Triangle> Triangles(uint32_t side, uint32_t first_index = 0) {
  const auto at = [=](uint32_t row, uint32_t column) {
    return row % side * side + column % side + first_index;
  };
  std::vector<Triangle> triangles;
  for (uint32_t row = 0; row < side; ++row) {
    for (uint32_t column = 0; column < side; ++column) {
      triangles.push_back({at(row, column), at(row, column + 1), at(row + 1, column + 1)});
      triangles.push_back({at(row, column), at(row + 1, column + 1), at(row + 1, column)});
    }
  }
  return triangles;
}

template <class... Values>
void Put(std::FILE* file, const Values&... values) {
  if (((std::fwrite(&values, sizeof(values), 1, file) != 1) || ...))
    throw std::runtime_error("cannot write");
}

void Print(std::FILE* file, std::string_view prefix, const glm::vec3& v) {
  fmt::print(file, "{}{:.6f} {:.6f} {:.6f}\n", prefix, v.x, v.y, v.z);
}

void WriteObj(std::FILE* file, uint32_t side) {
  for (const Vertex& vertex : Vertices(side)) Print(file, "v ", vertex.position);
  for (const auto& [a, b, c] : Triangles(side, 1)) fmt::print(file, "f {} {} {}\n", a, b, c);
}

// As in most real files, the three lists are numbered differently.
void WriteFullObj(std::FILE* file, uint32_t side) {
  fmt::print(file, "vt 0 0\nvn 0 0 1\n");
  for (const Vertex& vertex : Vertices(side)) {
    Print(file, "v ", vertex.position);
    fmt::print(file, "vt {:.6f} {:.6f}\n", vertex.uv.x, vertex.uv.y);
    Print(file, "vn ", vertex.normal);
  }
  for (const auto& [a, b, c] : Triangles(side, 1)) {
    fmt::print(file, "f {0}/{1}/{1} {2}/{3}/{3} {4}/{5}/{5}\n", a, a + 1, b, b + 1, c, c + 1);
  }
}

template <bool kBinary>
void WriteStl(std::FILE* file, uint32_t side) {
  const std::vector<Vertex> vertices = Vertices(side);
  kBinary ? Put(file, std::array<char, 80>{}, 2 * side * side) : fmt::print(file, "solid torus\n");
  for (const Triangle& triangle : Triangles(side)) {
    const glm::vec3 normal = vertices[triangle[0]].normal;
    kBinary ? Put(file, normal) : Print(file, "facet normal ", normal);
    if (!kBinary) fmt::print(file, " outer loop\n");
    for (const uint32_t index : triangle) {
      kBinary ? Put(file, vertices[index].position)
              : Print(file, "  vertex ", vertices[index].position);
    }
    kBinary ? Put(file, uint16_t{0}) : fmt::print(file, " endloop\nendfacet\n");
  }
  if (!kBinary) fmt::print(file, "endsolid torus\n");
}

template <bool kBinary>
void WritePly(std::FILE* file, uint32_t side) {
  fmt::print(
      file,
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      kBinary ? "binary_little_endian" : "ascii", side * side, 2 * side * side);
  for (const Vertex& vertex : Vertices(side))
    kBinary ? Put(file, vertex.position) : Print(file, "", vertex.position);
  for (const auto& [a, b, c] : Triangles(side)) {
    kBinary ? Put(file, uint8_t{3}, a, b, c) : fmt::print(file, "3 {} {} {}\n", a, b, c);
  }
}

void WriteGlb(std::FILE* file, uint32_t side) {
  const uint32_t count = side * side;
  std::string json = fmt::format(
      R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1}},"indices":2}}]}}],
"buffers":[{{"byteLength":{3}}}],"bufferViews":[{{"buffer":0,"byteLength":{1}}},
{{"buffer":0,"byteOffset":{1},"byteLength":{1}}},{{"buffer":0,"byteOffset":{2},"byteLength":{2}}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":{0},"type":"VEC3",
"min":[-4.05,-4.05,-1.05],"max":[4.05,4.05,1.05]}},
{{"bufferView":1,"componentType":5126,"count":{0},"type":"VEC3"}},
{{"bufferView":2,"componentType":5125,"count":{4},"type":"SCALAR"}}]}})",
      count, 12 * count, 24 * count, 48 * count, 6 * count);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto json_size = static_cast<uint32_t>(json.size());
  Put(file, std::array{'g', 'l', 'T', 'F'}, 2U, 28 + json_size + 48 * count, json_size);
  fmt::print(file, "JSON{}", json);
  Put(file, 48 * count, std::array{'B', 'I', 'N', '\0'});
  const std::vector<Vertex> vertices = Vertices(side);
  for (const Vertex& vertex : vertices) Put(file, vertex.position);
  for (const Vertex& vertex : vertices) Put(file, vertex.normal);
  for (const Triangle& triangle : Triangles(side)) Put(file, triangle);
}

}  // namespace

std::span<const TorusFile> TorusFiles() {
  static constexpr std::array<TorusFile, 7> kFiles = {{{"OBJ", "obj", WriteObj},
                                                       {"OBJ, v/vt/vn", "obj", WriteFullObj},
                                                       {"STL, binary", "stl", WriteStl<true>},
                                                       {"STL, text", "stl", WriteStl<false>},
                                                       {"PLY, binary", "ply", WritePly<true>},
                                                       {"PLY, text", "ply", WritePly<false>},
                                                       {"GLB", "glb", WriteGlb}}};
  return kFiles;
}

}  // namespace rastrum::bench
