// From a RawMesh to a scene's objects. BuildObjects, at the end, shows the steps in order.
#include <fmt/core.h>

#include <array>
#include <atomic>
#include <numeric>
#include <utility>

#include "formats/normals.h"
#include "formats/raw_mesh.h"
#include "formats/triangulate.h"

namespace rastrum {
namespace {

// Interpolates a table that is exact at bytes. The error between them is under 1e-6.
float DecodeSrgb(float encoded) {
  constexpr int kSteps = 255 * 4;
  static const auto kTable = [] {
    std::array<float, kSteps + 2> table{};
    for (int step = 0; step <= kSteps; ++step) {
      table[step] = SrgbToLinear(static_cast<float>(step) / kSteps);
    }
    return table;
  }();
  const float place = (encoded > 0 ? std::min(encoded, 1.F) : 0) * kSteps;
  const auto step = static_cast<size_t>(place);
  return kTable[step] + (kTable[step + 1] - kTable[step]) * (place - static_cast<float>(step));
}

void DecodeColors(RawMesh& raw) {
  std::vector<glm::vec3>& colors = raw.colors.values;
  float largest = 0;
  for (const glm::vec3& color : colors) largest = std::max({largest, color.r, color.g, color.b});
  const float byte_or_short = largest < 256 ? 255 : 65535;
  const float full = largest < 2 ? 1 : byte_or_short;
  const bool has_materials = std::any_of(raw.parts.begin(), raw.parts.end(),
                                         [](const RawMesh::Part& part) { return part.material; });
  const glm::vec3 plain(has_materials ? 1 : 0.6F);
  ParallelForEach(colors.size(), [&](size_t index) {
    const glm::vec3 color = colors[index] / full;
    colors[index] = colors[index] == kNoColor
                        ? plain
                        : glm::vec3(DecodeSrgb(color.r), DecodeSrgb(color.g), DecodeSrgb(color.b));
  });
}

void FlipUvs(std::vector<glm::vec2>& uvs) {
  ParallelForEach(uvs.size(), [&](size_t index) {
    glm::vec2& uv = uvs[index];
    uv = IsFinite({uv, 0}) ? glm::vec2(uv.x, 1 - uv.y) : glm::vec2(0);
  });
}

// Scanners mark missing points as not-a-number. Anywhere else, such a position is an error.
void HandleNonFinitePositions(LoadContext& context, RawMesh& raw) {
  std::vector<glm::vec3>& positions = raw.positions;
  std::atomic<bool> found = false;
  ParallelForRanges(positions.size(), kLoopGrain, [&](size_t begin, size_t end) {
    if (!AllFinite(std::span(positions).subspan(begin, end - begin))) found = true;
  });
  if (!found) return;

  for (const std::vector<uint32_t>* indices : {&raw.corners, &raw.line_ends, &raw.points}) {
    for (const uint32_t index : *indices) {
      if (IsFinite(positions[index])) continue;
      context.Fail(fmt::format("vertex {} (counted from 0) is not a finite position", index));
    }
  }
  const bool cloud = raw.corners.empty() && raw.line_ends.empty() && raw.points.empty();
  for (uint32_t index = 0; index < positions.size(); ++index) {
    if (!IsFinite(positions[index])) {
      positions[index] = glm::vec3(0);
    } else if (cloud) {
      raw.points.push_back(index);
    }
  }
  if (!cloud) return;
  if (raw.points.empty()) context.Fail("no point has a finite position");
  context.Warn(fmt::format("{} points without a finite position are left out",
                           positions.size() - raw.points.size()));
}

// Moves the positions, and the attributes that go with them, out of `raw`.
MeshData TakeVertices(RawMesh& raw) {
  MeshData vertices;
  vertices.positions.swap(raw.positions);
  if (raw.normals.binding == Binding::kPosition) vertices.normals.swap(raw.normals.values);
  if (raw.uvs.binding == Binding::kPosition) vertices.uv0.swap(raw.uvs.values);
  if (raw.colors.binding == Binding::kPosition) {
    const std::vector<glm::vec3> colors = std::exchange(raw.colors.values, {});
    vertices.colors = Tabulate(colors.size(), [&](size_t i) { return Color(colors[i], 1); });
  }
  return vertices;
}

// The vertices of `source` that `chosen` lists.
MeshData Gather(const MeshData& source, const std::vector<uint32_t>& chosen) {
  const auto gather = [&chosen](const auto& values) {
    return Tabulate(values.empty() ? 0 : chosen.size(),
                    [&](size_t i) { return values[chosen[i]]; });
  };
  return {.positions = gather(source.positions),
          .normals = gather(source.normals),
          .colors = gather(source.colors),
          .uv0 = gather(source.uv0)};
}

// Makes a vertex for each distinct corner, and points raw.corners at them.
void MakeCornerVertices(RawMesh& raw, MeshData& vertices) {
  if (raw.normals.values.empty() && raw.uvs.values.empty() && raw.colors.values.empty()) return;
  const auto alike = [&raw](size_t a, size_t b) {
    const auto same = [a, b](const auto& attribute) {
      return attribute.values.empty() || attribute.AtCorner(a) == attribute.AtCorner(b);
    };
    return same(raw.uvs) && same(raw.normals) && same(raw.colors);
  };

  // Each position has a list of its vertices, newest first. A bounded search keeps the time linear
  // at the price of a few duplicates.
  constexpr int kLongestSearch = 8;
  std::vector<uint32_t> newest(vertices.positions.size(), kNoIndex);
  std::vector<uint32_t> older;
  std::vector<uint32_t> position_of;
  std::vector<uint32_t> corner_of;
  for (uint32_t corner = 0; corner < raw.corners.size(); ++corner) {
    const uint32_t position = raw.corners[corner];
    uint32_t vertex = newest[position];
    for (int step = 1; vertex != kNoIndex && !alike(corner_of[vertex], corner); ++step) {
      vertex = step < kLongestSearch ? older[vertex] : kNoIndex;
    }
    if (vertex == kNoIndex) {
      vertex = static_cast<uint32_t>(older.size());
      older.push_back(std::exchange(newest[position], vertex));
      position_of.push_back(position);
      corner_of.push_back(corner);
    }
    raw.corners[corner] = vertex;
  }
  Release(newest);
  Release(older);

  vertices = Gather(vertices, position_of);
  const auto take = [&corner_of](auto& attribute, auto& array, const auto& convert) {
    if (attribute.values.empty()) return;
    array = Tabulate(corner_of.size(),
                     [&](size_t vertex) { return convert(attribute.AtCorner(corner_of[vertex])); });
    Release(attribute);
  };
  take(raw.normals, vertices.normals, [](glm::vec3 normal) { return normal; });
  take(raw.uvs, vertices.uv0, [](glm::vec2 uv) { return uv; });
  take(raw.colors, vertices.colors, [](glm::vec3 color) { return Color(color, 1); });
  raw.welded = false;
}

void AddObject(const RawMesh& raw, size_t part, MeshData mesh, std::vector<Object>& objects) {
  if (mesh.topology != Topology::kTriangles) NormalizeOrDropNormals(mesh);
  objects.push_back({.mesh = Mesh(std::move(mesh)),
                     .object_to_world = raw.to_world,
                     .material = raw.parts[part].material,
                     .name = raw.parts[part].name});
}

// Adds an object for each part that has some of `indices`, with only the vertices that it uses.
void AddParts(const RawMesh& raw, const MeshData& vertices, Topology topology,
              std::span<const uint32_t> indices, size_t RawMesh::Run::*start,
              std::vector<Object>& objects) {
  if (indices.empty()) return;
  std::vector<std::vector<std::span<const uint32_t>>> spans_of_part(raw.parts.size());
  for (size_t run = 0; run < raw.runs.size(); ++run) {
    const size_t begin = raw.runs[run].*start;
    const size_t end = run + 1 < raw.runs.size() ? raw.runs[run + 1].*start : indices.size();
    if (end > begin)
      spans_of_part[raw.runs[run].part].push_back(indices.subspan(begin, end - begin));
  }

  std::vector<uint32_t> renumbered(vertices.positions.size(), kNoIndex);
  for (size_t part = 0; part < raw.parts.size(); ++part) {
    if (spans_of_part[part].empty()) continue;
    size_t count = 0;
    for (const std::span<const uint32_t> span : spans_of_part[part]) count += span.size();
    std::vector<uint32_t> part_indices;
    part_indices.reserve(count);
    std::vector<uint32_t> used;
    for (const std::span<const uint32_t> span : spans_of_part[part]) {
      for (const uint32_t index : span) {
        if (renumbered[index] == kNoIndex) {
          renumbered[index] = static_cast<uint32_t>(used.size());
          used.push_back(index);
        }
        part_indices.push_back(renumbered[index]);
      }
    }
    for (const uint32_t index : used) renumbered[index] = kNoIndex;

    MeshData mesh = Gather(vertices, used);
    mesh.topology = topology;
    mesh.indices = std::move(part_indices);
    AddObject(raw, part, std::move(mesh), objects);
  }
}

}  // namespace

std::vector<Object> BuildObjects(LoadContext& context, RawMesh raw) {
  std::vector<Object> objects;
  if (raw.positions.empty()) return objects;
  CheckMeshSize(context, raw.positions.size(), raw.corners.size() / 3);
  context.CheckObjects(raw.parts.size() - 1);  // 3MF may leave its first part empty

  // Bring the values into the scene's conventions.
  HandleNonFinitePositions(context, raw);
  DecodeColors(raw);
  FlipUvs(raw.uvs.values);
  RetriangulateConcavePolygons(context, raw);
  MeshData mesh = TakeVertices(raw);

  // A point cloud is all of its vertices.
  if (raw.corners.empty() && raw.line_ends.empty() && raw.points.empty()) {
    mesh.topology = Topology::kPoints;
    AddObject(raw, raw.runs.back().part, std::move(mesh), objects);
    return objects;
  }

  // Lines and points use the attributes of positions alone.
  AddParts(raw, mesh, Topology::kLines, raw.line_ends, &RawMesh::Run::line_ends, objects);
  AddParts(raw, mesh, Topology::kPoints, raw.points, &RawMesh::Run::points, objects);
  if (raw.corners.empty()) return objects;
  const auto others = static_cast<ptrdiff_t>(objects.size());

  // Normals come before the split, so that shading is smooth from one part to the next.
  MakeCornerVertices(raw, mesh);
  mesh.indices = std::move(raw.corners);
  if (context.options().geometry_only) {
    NormalizeOrDropNormals(mesh);
  } else {
    CompleteNormals(mesh, raw.smoothing_groups, raw.welded);
  }
  if (raw.runs.size() == 1) {
    AddObject(raw, raw.runs[0].part, std::move(mesh), objects);
  } else {
    AddParts(raw, mesh, Topology::kTriangles, mesh.indices, &RawMesh::Run::corners, objects);
  }
  std::rotate(objects.begin(), objects.begin() + others, objects.end());
  return objects;
}

}  // namespace rastrum
