// Ear clipping (Meisters, "Polygons have ears"), with the corners that can spoil an ear in a grid.
#include "formats/triangulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <queue>

namespace rastrum {
namespace {

constexpr int64_t kStepsPerCorner = 8192;

// Positive if a, b, c turn left.
double Turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

class EarClipper {
 public:
  // `outline` runs anticlockwise. Holes joined to it by a pair of equal edges are fine.
  explicit EarClipper(std::span<const glm::dvec2> outline)
      : outline_(outline),
        next_(outline.size()),
        previous_(outline.size()),
        steps_left_(kStepsPerCorner * static_cast<int64_t>(outline.size())) {
    const auto count = static_cast<uint32_t>(outline.size());
    for (uint32_t corner = 0; corner < count; ++corner) {
      next_[corner] = (corner + 1) % count;
      previous_[corner] = (corner + count - 1) % count;
    }
    FillGrid();
    for (uint32_t corner = 0; corner < count; ++corner) Enqueue(corner);
  }

  // Three places in the outline for each triangle, or none if it takes too long.
  std::vector<uint32_t> Triangulate() {
    std::vector<uint32_t> triangles;
    uint32_t corner = 0;
    size_t misses = 0;
    for (size_t left = outline_.size(); left >= 3;) {
      if (--steps_left_ < 0) return {};
      const bool queued = TakeQueuedEar(corner);
      // After a round without an ear, take a corner with no area. After two, the outline crosses
      // itself and any corner will do.
      const bool clip = queued || left == 3 || misses >= 2 * left ||
                        (misses >= left ? TurnAt(corner) == 0 : IsEar(corner));
      if (!clip) {
        ++misses;
        corner = next_[corner];
        continue;
      }
      const uint32_t before = previous_[corner];
      const uint32_t after = next_[corner];
      triangles.insert(triangles.end(), {before, corner, after});
      next_[before] = after;
      previous_[after] = before;
      next_[corner] = kNoIndex;
      Enqueue(before);
      Enqueue(after);
      --left;
      misses = 0;
      corner = after;
    }
    return triangles;
  }

 private:
  double TurnAt(uint32_t corner) const {
    return Turn(outline_[previous_[corner]], outline_[corner], outline_[next_[corner]]);
  }

  double SquaredCutAt(uint32_t corner) const {
    const glm::dvec2 cut = outline_[next_[corner]] - outline_[previous_[corner]];
    return glm::dot(cut, cut);
  }

  void Enqueue(uint32_t corner) {
    if (TurnAt(corner) > 0) candidates_.emplace(SquaredCutAt(corner), corner);
  }

  // New ears appear beside clipped ones. The shortest cuts come first, because they are the
  // quickest to check and make the roundest triangles.
  bool TakeQueuedEar(uint32_t& ear) {
    while (!candidates_.empty() && steps_left_ >= 0) {
      const auto [cut, corner] = candidates_.top();
      candidates_.pop();
      if (next_[corner] == kNoIndex || cut != SquaredCutAt(corner) || !IsEar(corner)) continue;
      ear = corner;
      return true;
    }
    return false;
  }

  glm::ivec2 CellOf(const glm::dvec2& point) const {
    return glm::min(glm::ivec2((point - low_) * cells_per_unit_), side_ - 1);
  }

  void FillGrid() {
    glm::dvec2 high = low_ = outline_[0];
    for (const glm::dvec2& point : outline_) {
      low_ = glm::min(low_, point);
      high = glm::max(high, point);
    }
    side_ = 1 + static_cast<int>(std::sqrt(static_cast<double>(outline_.size())) / 3);
    cells_per_unit_ = static_cast<double>(side_) / glm::max(high - low_, 1e-100);
    cells_.resize(static_cast<size_t>(side_) * side_);
    for (uint32_t corner = 0; corner < outline_.size(); ++corner) {
      const glm::ivec2 cell = CellOf(outline_[corner]);
      if (TurnAt(corner) <= 0)
        cells_[static_cast<size_t>(cell.y) * side_ + cell.x].push_back(corner);
    }
  }

  bool IsEar(uint32_t corner) {
    if (TurnAt(corner) <= 0) return false;
    const glm::dvec2 a = outline_[previous_[corner]];
    const glm::dvec2 b = outline_[corner];
    const glm::dvec2 c = outline_[next_[corner]];
    const auto spoils = [&](uint32_t other) {
      const glm::dvec2 p = outline_[other];
      return Turn(c, a, p) >= 0 && Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 && p != a && p != b &&
             p != c && next_[other] != kNoIndex && TurnAt(other) <= 0;
    };
    const glm::ivec2 first = CellOf(glm::min(a, glm::min(b, c)));
    const glm::ivec2 last = CellOf(glm::max(a, glm::max(b, c)));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        std::vector<uint32_t>& cell = cells_[static_cast<size_t>(y) * side_ + x];
        steps_left_ -= 1 + static_cast<int64_t>(cell.size());
        std::erase_if(cell, [this](uint32_t other) { return next_[other] == kNoIndex; });
        if (std::any_of(cell.begin(), cell.end(), spoils)) return false;
      }
    }
    return true;
  }

  std::span<const glm::dvec2> outline_;
  std::vector<uint32_t> next_;  // kNoIndex once clipped
  std::vector<uint32_t> previous_;
  int64_t steps_left_;
  using Candidate = std::pair<double, uint32_t>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;

  glm::dvec2 low_{0};
  glm::dvec2 cells_per_unit_{0};
  int side_ = 1;
  std::vector<std::vector<uint32_t>> cells_;
};

// One polygon, stored as a fan of triangles from `first_corner` on.
class Fan {
 public:
  Fan(RawMesh& mesh, size_t first_corner, size_t triangles)
      : mesh_(mesh), first_corner_(first_corner), sides_(triangles + 2) {
    for (size_t i = 2; i < sides_; ++i) normal_ += TriangleNormal(i);
  }

  // It does if none of its triangles faces the other way.
  bool CoversPolygon() const {
    for (size_t i = 2; i < sides_; ++i) {
      if (glm::dot(TriangleNormal(i), normal_) < 0) return false;
    }
    return true;
  }

  void Retriangulate(const LoadContext& context) {
    const std::vector<glm::dvec2> outline = Flatten();
    const std::vector<uint32_t> order = EarClipper(outline).Triangulate();
    if (order.empty()) {
      context.Fail(fmt::format("the polygon of {} corners at triangle {} is too tangled to fill",
                               sides_, first_corner_ / 3));
    }
    Reorder(mesh_.corners, order);
    const auto reorder = [&](auto& attribute) {
      if (attribute.values.empty()) return;
      if (attribute.binding == Binding::kCorner) Reorder(attribute.values, order);
      if (attribute.binding == Binding::kIndexedCorner) Reorder(attribute.indices, order);
    };
    reorder(mesh_.normals);
    reorder(mesh_.colors);
    reorder(mesh_.uvs);
  }

 private:
  // Where the fan has the polygon's corner `i`.
  size_t Place(size_t i) const { return first_corner_ + (i < 2 ? i : 3 * i - 4); }
  glm::dvec3 Position(size_t i) const { return mesh_.positions[mesh_.corners[Place(i)]]; }
  glm::dvec3 TriangleNormal(size_t last) const {
    return glm::cross(Position(last - 1) - Position(0), Position(last) - Position(0));
  }

  // Drops the axis that the polygon faces most, so that it runs anticlockwise.
  std::vector<glm::dvec2> Flatten() const {
    const glm::dvec3 size = glm::abs(normal_);
    int facing = size.x > size.y ? 0 : 1;
    if (size.z > size[facing]) facing = 2;
    int u = (facing + 1) % 3;
    int v = (facing + 2) % 3;
    if (normal_[facing] < 0) std::swap(u, v);
    std::vector<glm::dvec2> outline(sides_);
    for (size_t i = 0; i < sides_; ++i) outline[i] = {Position(i)[u], Position(i)[v]};
    return outline;
  }

  template <class T>
  void Reorder(std::vector<T>& by_corner, const std::vector<uint32_t>& order) const {
    std::vector<T> polygon(sides_);
    for (size_t i = 0; i < sides_; ++i) polygon[i] = by_corner[Place(i)];
    for (size_t i = 0; i < order.size(); ++i) by_corner[first_corner_ + i] = polygon[order[i]];
  }

  RawMesh& mesh_;
  size_t first_corner_;
  size_t sides_;
  glm::dvec3 normal_{0};
};

}  // namespace

void RetriangulateConcavePolygons(const LoadContext& context, RawMesh& mesh) {
  const std::vector<uint8_t>& continues = mesh.continues_polygon;
  ParallelForEach(continues.size(), [&](size_t first) {
    if (continues[first] != 0) return;
    size_t end = first + 1;
    while (end < continues.size() && continues[end] != 0) ++end;
    if (end == first + 1) return;
    Fan fan(mesh, 3 * first, end - first);
    if (!fan.CoversPolygon()) fan.Retriangulate(context);
  });
  Release(mesh.continues_polygon);
}

}  // namespace rastrum
