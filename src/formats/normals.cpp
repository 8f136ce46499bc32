// The triangles around a position are joined across their smooth edges into sheets, and each sheet
// gets one normal. It is weighted by area, so that a large flat face stays flat next to a fillet,
// and by angle, so that it does not matter how a face was cut into triangles.
#include "formats/normals.h"

#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>
#include <vector>

#include "core/portable_math.h"
#include "formats/large_arrays.h"
#include "formats/smooth_normals.h"
#include "formats/weld.h"

namespace rastrum {
namespace {

constexpr glm::vec3 kUnknown{0};
constexpr size_t kPositionsPerTask = 4096;

// A mesh this large gets no more than 7 vertices for every 4 triangles.
constexpr size_t kHugeTriangles = 500'000;

glm::vec3 Direction(const glm::dvec3& v) {
  const double length = std::sqrt(glm::dot(v, v));
  return length > 0 && std::isfinite(length) ? glm::vec3(v * (1 / length)) : kUnknown;
}

// Returns how many have no direction.
size_t Normalize(std::vector<glm::vec3>& normals) {
  std::atomic<size_t> unknown = 0;
  ParallelForRanges(normals.size(), kLoopGrain, [&](size_t begin, size_t end) {
    size_t count = 0;
    for (size_t vertex = begin; vertex < end; ++vertex) {
      normals[vertex] = Direction(normals[vertex]);
      count += normals[vertex] == kUnknown ? 1 : 0;
    }
    unknown += count;
  });
  return unknown;
}

void WindTowardsNormals(MeshData& mesh) {
  ParallelForEach(mesh.indices.size() / 3, [&](size_t triangle) {
    uint32_t* v = &mesh.indices[3 * triangle];
    const glm::dvec3 a = mesh.positions[v[0]];
    const glm::dvec3 facing =
        glm::cross(glm::dvec3(mesh.positions[v[1]]) - a, glm::dvec3(mesh.positions[v[2]]) - a);
    const glm::dvec3 normal = mesh.normals[v[0]] + mesh.normals[v[1]] + mesh.normals[v[2]];
    if (glm::dot(facing, normal) < 0) std::swap(v[1], v[2]);
  });
}

// A second vertex for a position on a crease.
struct Split {
  uint32_t vertex;
  glm::vec3 normal;
};

// What all tasks share. Each writes only what belongs to its own positions.
struct Surface {
  MeshData& mesh;
  std::span<const uint32_t> groups;
  BulkVector<uint32_t> first_equal{};  // empty if the mesh is welded
  // The corners at a position form a list. Once a corner has its normal, its link is replaced by
  // the number of its Split within the task, or by kNoIndex if it keeps its vertex.
  BulkVector<uint32_t> first_corner{};
  BulkVector<uint32_t> links{};

  uint32_t PositionOf(uint32_t vertex) const {
    return first_equal.empty() ? vertex : first_equal[vertex];
  }
};

// Gives normals to the corners around one position after another.
class Smoother {
 public:
  Smoother(Surface& surface, std::vector<Split>& splits) : surface_(surface), splits_(splits) {}

  void Smooth(uint32_t position) {
    CollectWedges(position);
    if (wedges_.empty() || SmoothAsOneSheet()) return;
    JoinSmoothEdges();
    for (uint32_t wedge = 0; wedge < wedges_.size(); ++wedge) {
      if (wedges_[wedge].side != 0) continue;
      CollectSheet(wedge);
      SmoothSheet();
    }
  }

 private:
  // The corner of one triangle. Its edge 0 leaves the position, and its edge 1 arrives.
  struct Wedge {
    glm::dvec3 normal;
    double weight;
    uint32_t corner;
    std::array<uint32_t, 2> neighbors;  // the vertices at the far ends of the edges
    std::array<uint32_t, 2> joined{kNoIndex, kNoIndex};  // 2 * wedge + edge, or kNoIndex
    int side = 0;  // 1, or -1 if wound against its sheet; 0 if in none yet
  };

  uint32_t GroupOf(const Wedge& wedge) const {
    return surface_.groups.empty() ? kCreaseGroup : surface_.groups[wedge.corner / 3];
  }

  // Leaves out corners that have a normal and triangles that have no area.
  void CollectWedges(uint32_t position) {
    const MeshData& mesh = surface_.mesh;
    const glm::dvec3 apex = mesh.positions[position];
    wedges_.clear();
    for (uint32_t corner = surface_.first_corner[position]; corner != kNoIndex;
         corner = std::exchange(surface_.links[corner], kNoIndex)) {
      if (mesh.normals[mesh.indices[corner]] != kUnknown) continue;
      const uint32_t place = corner % 3;
      const uint32_t after = mesh.indices[corner - place + (0b001001U >> (2 * place) & 3)];
      const uint32_t before = mesh.indices[corner - place + (0b010010U >> (2 * place) & 3)];
      const glm::dvec3 leaving = glm::dvec3(mesh.positions[after]) - apex;
      const glm::dvec3 arriving = glm::dvec3(mesh.positions[before]) - apex;
      const glm::dvec3 cross = glm::cross(leaving, arriving);
      const double area = std::sqrt(glm::dot(cross, cross));
      if (area == 0) continue;
      // In quarter turns, within 5 degrees, and exact for two angles that make a right one.
      const double along = glm::dot(leaving, arriving);
      const double angle = 1 - along / (area + std::abs(along));
      Wedge& wedge = wedges_.emplace_back();
      wedge.normal = cross * (1 / area);
      wedge.weight = area * angle;
      wedge.corner = corner;
      wedge.neighbors = {after, before};
    }
  }

  // The usual case: all are so close to their mean that no two can meet at a crease.
  bool SmoothAsOneSheet() {
    if (!surface_.groups.empty()) return false;
    glm::dvec3 sum(0);
    for (const Wedge& wedge : wedges_) sum += wedge.normal * wedge.weight;
    const glm::vec3 normal = Direction(sum);
    double least = 1;
    for (const Wedge& wedge : wedges_) {
      least = std::min(least, glm::dot(wedge.normal, glm::dvec3(normal)));
    }
    if (least < cos_half_crease_) return false;
    Recent recent;
    for (const Wedge& wedge : wedges_) Assign(wedge.corner, normal, recent);
    return true;
  }

  // Neighbours that are wound alike run along their shared edge in opposite directions.
  static int RelativeSide(uint32_t edge, uint32_t other) {
    return (edge ^ other) % 2 == 1 ? 1 : -1;
  }

  bool IsSmooth(uint32_t edge, uint32_t other) const {
    const Wedge& a = wedges_[edge / 2];
    const Wedge& b = wedges_[other / 2];
    const uint32_t group = GroupOf(a);
    if (group != GroupOf(b) || group == kFlatGroup) return false;
    const double least = group == kCreaseGroup ? cos_crease_ : -0.99;
    return RelativeSide(edge, other) * glm::dot(a.normal, b.normal) > least;
  }

  // Edges to the same neighbour meet in a hash table.
  void JoinSmoothEdges() {
    const int bits = static_cast<int>(std::bit_width(4 * wedges_.size()));
    open_edges_.assign(size_t{1} << bits, {kNoIndex, kNoIndex});
    for (uint32_t edge = 0; edge < 2 * wedges_.size(); ++edge) {
      const uint32_t neighbor = surface_.PositionOf(wedges_[edge / 2].neighbors[edge % 2]);
      size_t slot = neighbor * uint64_t{0x9E3779B97F4A7C15} >> (64 - bits);
      while (open_edges_[slot].neighbor != neighbor && open_edges_[slot].neighbor != kNoIndex) {
        slot = (slot + 1) & (open_edges_.size() - 1);
      }
      const uint32_t other = open_edges_[slot].edge;
      const bool join = other != kNoIndex && IsSmooth(edge, other);
      open_edges_[slot] = {neighbor, join ? kNoIndex : edge};
      if (!join) continue;
      wedges_[edge / 2].joined[edge % 2] = other;
      wedges_[other / 2].joined[other % 2] = edge;
    }
  }

  // Walks both ways round from `start`.
  void CollectSheet(uint32_t start) {
    sheet_.assign(1, start);
    wedges_[start].side = 1;
    for (uint32_t edge : {2 * start, 2 * start + 1}) {
      while (true) {
        const uint32_t other = wedges_[edge / 2].joined[edge % 2];
        if (other == kNoIndex || wedges_[other / 2].side != 0) break;
        wedges_[other / 2].side = wedges_[edge / 2].side * RelativeSide(edge, other);
        sheet_.push_back(other / 2);
        edge = other ^ 1;
      }
    }
  }

  void SmoothSheet() {
    glm::dvec3 sum(0);
    for (const uint32_t index : sheet_) {
      sum += wedges_[index].normal * (wedges_[index].weight * wedges_[index].side);
    }
    const glm::vec3 normal = Direction(sum);

    // At the tip of a cone every edge is smooth, but no one normal suits all sides.
    const double least = GroupOf(wedges_[sheet_[0]]) == kCreaseGroup ? 0.6 : 0;
    const bool pointed = std::any_of(sheet_.begin(), sheet_.end(), [&](uint32_t index) {
      return wedges_[index].side * glm::dot(wedges_[index].normal, glm::dvec3(normal)) <= least;
    });
    std::array<Recent, 2> recent{};
    for (const uint32_t index : sheet_) {
      const Wedge& wedge = wedges_[index];
      if (pointed) recent = {};
      Assign(wedge.corner,
             pointed ? glm::vec3(wedge.normal) : normal * static_cast<float>(wedge.side),
             recent[wedge.side > 0 ? 1 : 0]);
    }
  }

  // What became of the last corner that was given the same normal.
  struct Recent {
    uint32_t vertex = kNoIndex;
    uint32_t split = kNoIndex;
  };

  void Assign(uint32_t corner, const glm::vec3& normal, Recent& recent) {
    const uint32_t vertex = surface_.mesh.indices[corner];
    if (vertex != recent.vertex) {
      recent = {vertex, kNoIndex};
      glm::vec3& held = surface_.mesh.normals[vertex];
      if (held == kUnknown) {
        held = normal;
      } else if (held != normal) {
        recent.split = static_cast<uint32_t>(splits_.size());
        splits_.push_back({vertex, normal});
      }
    }
    surface_.links[corner] = recent.split;
  }

  struct OpenEdge {
    uint32_t neighbor;
    uint32_t edge;
  };

  Surface& surface_;
  std::vector<Split>& splits_;
  double cos_crease_ = portable::CosDegrees(kCreaseDegrees);
  double cos_half_crease_ = portable::CosDegrees(kCreaseDegrees / 2);
  std::vector<Wedge> wedges_;
  std::vector<OpenEdge> open_edges_;
  std::vector<uint32_t> sheet_;
};

// Like FindFirstEqual, but it may pass over the vertices whose mark is zero. Empty if each vertex
// is its own first.
BulkVector<uint32_t> FindFirstEqualMarked(const std::vector<glm::vec3>& positions,
                                          const BulkVector<uint32_t>& marks) {
  std::vector<uint32_t> chosen;
  for (uint32_t vertex = 0; vertex < marks.size(); ++vertex) {
    if (marks[vertex] != 0) chosen.push_back(vertex);
    if (chosen.size() > marks.size() / 2) return FindFirstEqual(positions);
  }
  const BulkVector<uint32_t> first_chosen =
      FindFirstEqual(Tabulate(chosen.size(), [&](size_t i) { return positions[chosen[i]]; }));
  BulkVector<uint32_t> first;
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (first_chosen[i] == i) continue;
    if (first.empty()) {
      first.resize(positions.size());
      std::iota(first.begin(), first.end(), 0);
    }
    first[chosen[i]] = chosen[first_chosen[i]];
  }
  return first;
}

// Returns the result of MakeSmoothNormals, and sets surface.first_equal for the vertices left.
BulkVector<uint32_t> SmoothAwayFromCreases(Surface& surface, bool welded) {
  MeshData& mesh = surface.mesh;
  if (welded) return MakeSmoothNormals(mesh, {});
  BulkVector<uint32_t> open = FindOpenVertices(mesh);
  surface.first_equal = FindFirstEqualMarked(mesh.positions, open);
  BulkVector<uint32_t> left = MakeSmoothNormals(mesh, surface.first_equal);

  // Triangles that lie back to back make a vertex on a seam look closed.
  bool more = false;
  for (size_t vertex = 0; vertex < left.size(); ++vertex) {
    more |= left[vertex] != 0 && open[vertex] == 0;
    open[vertex] |= left[vertex];
  }
  if (more) surface.first_equal = FindFirstEqualMarked(mesh.positions, open);
  return left;
}

// Only of the vertices that are `left`, unless that is empty.
void ListCorners(Surface& surface, const BulkVector<uint32_t>& left) {
  const std::vector<uint32_t>& indices = surface.mesh.indices;
  surface.first_corner.assign(surface.mesh.positions.size(), kNoIndex);
  surface.links.resize(indices.size());
  PreparePages(surface.links.data(), indices.size() * sizeof(uint32_t));
  for (auto corner = static_cast<uint32_t>(indices.size()); corner-- > 0;) {
    const uint32_t vertex = indices[corner];
    surface.links[corner] =
        left.empty() || left[vertex] != 0
            ? std::exchange(surface.first_corner[surface.PositionOf(vertex)], corner)
            : kNoIndex;
  }
}

bool IsOneSmoothGroup(std::span<const uint32_t> groups) {
  return std::ranges::all_of(
      groups, [&](uint32_t group) { return group == groups[0] && group != kFlatGroup; });
}

void AddSplitVertices(Surface& surface, const std::vector<std::vector<Split>>& splits) {
  MeshData& mesh = surface.mesh;
  std::vector<size_t> starts = {mesh.positions.size()};
  for (const std::vector<Split>& some : splits) starts.push_back(starts.back() + some.size());
  if (starts.back() == starts.front()) return;

  ParallelForEach(mesh.indices.size(), [&](size_t corner) {
    if (surface.links[corner] == kNoIndex) return;
    const size_t task = surface.PositionOf(mesh.indices[corner]) / kPositionsPerTask;
    mesh.indices[corner] = static_cast<uint32_t>(starts[task] + surface.links[corner]);
  });
  Release(surface.links);

  const auto extend = [&](auto& array, const auto& value_of) {
    if (array.empty()) return;
    ResizeLarge(array, starts.back());
    ParallelFor(splits.size(), [&](size_t task, int /*worker*/) {
      std::transform(splits[task].begin(), splits[task].end(), array.data() + starts[task],
                     value_of);
    });
  };
  extend(mesh.positions, [&](const Split& split) { return mesh.positions[split.vertex]; });
  extend(mesh.colors, [&](const Split& split) { return mesh.colors[split.vertex]; });
  extend(mesh.uv0, [&](const Split& split) { return mesh.uv0[split.vertex]; });
  extend(mesh.normals, [](const Split& split) { return split.normal; });
}

}  // namespace

void CompleteNormals(MeshData& mesh, std::span<const uint32_t> smoothing_groups, bool welded) {
  // Keep what the file gives.
  const size_t unknown = Normalize(mesh.normals);
  const bool some_given = unknown < mesh.normals.size();
  if (some_given) WindTowardsNormals(mesh);
  if (some_given && unknown == 0) return;

  const size_t vertices = mesh.positions.size();
  const size_t triangles = mesh.indices.size() / 3;
  const size_t most_vertices =
      some_given || triangles < kHugeTriangles ? kNoIndex : triangles / 4 * 7;
  const size_t most_splits = most_vertices - std::min(most_vertices, welded ? vertices : 0);
  if (most_splits == 0) return Release(mesh.normals);

  // Most vertices are far from any crease.
  ResizeLarge(mesh.normals, vertices);
  Surface surface{mesh, smoothing_groups};
  BulkVector<uint32_t> left;
  if (!some_given && IsOneSmoothGroup(smoothing_groups)) {
    left = SmoothAwayFromCreases(surface, welded);
    if (std::ranges::all_of(left, [](uint32_t is_left) { return is_left == 0; })) return;
  } else if (!welded) {
    surface.first_equal = FindFirstEqual(mesh.positions);
  }

  // Find the corners around the other positions.
  ListCorners(surface, left);
  Release(left);

  // Smooth them.
  std::vector<std::vector<Split>> splits((vertices + kPositionsPerTask - 1) / kPositionsPerTask);
  std::atomic<size_t> split_count = 0;
  ParallelForRanges(vertices, kPositionsPerTask, [&](size_t begin, size_t end) {
    if (split_count > most_splits) return;
    std::vector<Split> made;
    Smoother smoother(surface, made);
    for (size_t position = begin; position < end; ++position) {
      if (surface.first_corner[position] == kNoIndex) continue;
      smoother.Smooth(static_cast<uint32_t>(position));
    }
    split_count += made.size();
    made.shrink_to_fit();
    splits[begin / kPositionsPerTask] = std::move(made);
  });
  if (split_count > most_splits) return Release(mesh.normals);
  Release(surface.first_corner);

  // What is left is used by no triangle with an area.
  ParallelForEach(vertices, [&](size_t vertex) {
    if (mesh.normals[vertex] == kUnknown) mesh.normals[vertex] = {0, 0, 1};
  });
  AddSplitVertices(surface, splits);
}

void NormalizeOrDropNormals(MeshData& mesh) {
  if (Normalize(mesh.normals) > 0) Release(mesh.normals);
}

}  // namespace rastrum
