#include "scene/edges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <span>
#include <vector>

#include "scene/slices.h"

namespace rastrum {
namespace {

// The cosine of 32 degrees: a little over 30, so that a twelve-sided cylinder is smooth all round.
constexpr double kCreaseCosine = 0.848;

struct Welded {
  std::vector<uint32_t> numbers;  // of each of the mesh's vertices
  std::vector<glm::vec3> positions;
};

// Gives equal cells one number, in order of first appearance. Returns how many there are.
size_t NumberCells(std::span<const glm::ivec3> cells, std::span<uint32_t> numbers) {
  constexpr uint32_t kFree = UINT32_MAX;
  std::vector<uint32_t> firsts(std::bit_ceil(2 * cells.size() + 2), kFree);
  const int shift = std::countl_zero(uint64_t{firsts.size() - 1});
  uint32_t count = 0;
  for (uint32_t i = 0; i < cells.size(); ++i) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      hash = (std::rotl(hash, 29) ^ static_cast<uint32_t>(cells[i][axis])) * 0x9E3779B97F4A7C15;
    }
    size_t slot = hash >> shift;
    while (firsts[slot] != kFree && cells[firsts[slot]] != cells[i]) {
      slot = (slot + 1) & (firsts.size() - 1);
    }
    if (firsts[slot] == kFree) firsts[slot] = i;
    numbers[i] = firsts[slot] == i ? count++ : numbers[firsts[slot]];
  }
  return count;
}

// The two sides of a seam often differ in their last bits, so places are compared on a fine grid.
Welded Weld(std::span<const glm::vec3> positions, const Bounds& bounds) {
  const glm::dvec3 size = bounds.size();
  const double cells_per_unit = 0x1p20 / std::max({size.x, size.y, size.z});
  std::vector<glm::ivec3> cells(positions.size());
  std::transform(positions.begin(), positions.end(), cells.begin(), [&](const glm::vec3& position) {
    // The odd offset keeps round coordinates away from the walls between cells.
    const glm::dvec3 cell = (glm::dvec3(position) - bounds.min) * cells_per_unit + 0.4371;
    return glm::dot(cell, cell) < 0x1p60 ? glm::ivec3(cell) : glm::ivec3(-1);
  });
  Welded welded{std::vector<uint32_t>(positions.size()), {}};
  welded.positions.resize(NumberCells(cells, welded.numbers));
  for (size_t i = 0; i < positions.size(); ++i) welded.positions[welded.numbers[i]] = positions[i];
  return welded;
}

// A triangle's side, filed under the lower-numbered of its two ends.
struct Side {
  uint32_t end;
  uint32_t opposite;  // the triangle's third corner

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
  auto operator<=>(const Side&) const = default;
};

template <class Visit>
void ForEachSide(const Mesh& mesh, const Welded& welded, const Visit& visit) {
  const size_t triangles = mesh.primitive_count();
  for (size_t triangle = 0; triangle < triangles; ++triangle) {
    std::array<uint32_t, 3> corners = mesh.Primitive(triangle);
    for (uint32_t& corner : corners) corner = welded.numbers[corner];
    std::sort(corners.begin(), corners.end());
    const auto [a, b, c] = corners;
    if (a == b || b == c) continue;
    visit(a, Side{b, c});
    visit(a, Side{c, b});
    visit(b, Side{c, a});
  }
}

// An edge is smooth if its faces lie nearly in one plane and go on to both sides of it.
bool IsFeature(std::span<const glm::vec3> positions, size_t start, std::span<const Side> sides) {
  const glm::dvec3 origin(positions[start]);
  const glm::dvec3 along = glm::dvec3(positions[sides.front().end]) - origin;
  const auto normal = [&](const Side& side) {
    return glm::normalize(glm::cross(along, glm::dvec3(positions[side.opposite]) - origin));
  };
  const glm::dvec3 first = normal(sides.front());
  bool goes_on = false;
  for (const Side& side : sides.subspan(1)) {
    const double cosine = glm::dot(first, normal(side));
    if (std::abs(cosine) < kCreaseCosine) return true;
    // A face without area has no normal. It only fills a crack.
    goes_on |= cosine < 0 || std::isnan(cosine);
  }
  return !goes_on;
}

Mesh FindEdges(const Mesh& mesh, const Bounds& bounds, bool features_only) {
  Welded welded = Weld(mesh.data().positions, bounds);

  // Sort the sides by their start. Those of vertex v end up from firsts[v] to firsts[v + 1].
  std::vector<size_t> firsts(welded.positions.size() + 1);
  ForEachSide(mesh, welded, [&](uint32_t start, Side /*side*/) { ++firsts[start]; });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  std::vector<Side> sides(firsts.back());
  ForEachSide(mesh, welded, [&](uint32_t start, Side side) { sides[--firsts[start]] = side; });

  // Sides with the same start and end are one edge.
  const auto edges_from = [&](const Slice& starts) {
    std::vector<uint32_t> indices;
    for (size_t start = starts.begin; start < starts.end; ++start) {
      Side* side = sides.data() + firsts[start];
      Side* const last = sides.data() + firsts[start + 1];
      std::sort(side, last);
      while (side != last) {
        Side* const next = std::find_if(side, last, [side](Side s) { return s.end != side->end; });
        if (!features_only || IsFeature(welded.positions, start, {side, next})) {
          indices.insert(indices.end(), {static_cast<uint32_t>(start), side->end});
        }
        side = next;
      }
    }
    return indices;
  };
  MeshData lines{.topology = Topology::kLines};
  const auto vertex_count = [&welded](size_t /*array*/) { return welded.positions.size(); };
  for (const std::vector<uint32_t>& part : MapSlices(1, vertex_count, edges_from)) {
    lines.indices.insert(lines.indices.end(), part.begin(), part.end());
  }
  if (!lines.indices.empty()) lines.positions = std::move(welded.positions);
  return Mesh(std::move(lines));
}

}  // namespace

Mesh AllEdges(const Mesh& mesh, const Bounds& bounds) { return FindEdges(mesh, bounds, false); }
Mesh FeatureEdges(const Mesh& mesh, const Bounds& bounds) { return FindEdges(mesh, bounds, true); }

}  // namespace rastrum
