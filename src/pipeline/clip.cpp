#include "pipeline/clip.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace rastrum {
namespace {

// Keeps the side where sign * (position[axis] - limit * w) >= 0.
struct ClipPlane {
  int axis;
  double limit;
  double sign;

  double Distance(const glm::dvec4& position) const {
    return sign * (position[axis] - limit * position.w);
  }
};

struct ClipVertex {
  glm::dvec4 position;
  glm::dvec3 weights;  // of the primitive's own corners
  int index;           // in the cluster, or kNew
};
constexpr int kNew = -1;

struct Polygon {
  static constexpr int kMaxSize = 9;
  std::array<ClipVertex, kMaxSize> vertices;
  int size = 0;

  // Rounding can make a sliver look concave, with more crossings than a convex polygon has.
  void Add(const ClipVertex& vertex) {
    if (size < kMaxSize) vertices[size++] = vertex;
  }
};

// Always from the inside out, so that both triangles at an edge compute the same bits.
ClipVertex Cut(const ClipVertex& inside, const ClipVertex& outside, const ClipPlane& plane) {
  const double in = plane.Distance(inside.position);
  const double out = -plane.Distance(outside.position);
  const double keep = out / (in + out);
  const double take = in / (in + out);
  ClipVertex cut{inside.position * keep + outside.position * take,
                 inside.weights * keep + outside.weights * take, kNew};
  cut.position[plane.axis] = plane.limit * cut.position.w;
  return cut;
}

Polygon ClipToPlane(const Polygon& polygon, const ClipPlane& plane, bool closed) {
  Polygon kept;
  for (int i = 0; i < polygon.size; ++i) {
    const ClipVertex& from = polygon.vertices[i];
    const ClipVertex& to =
        polygon.vertices[closed || i + 1 < polygon.size ? (i + 1) % polygon.size : i];
    const bool from_inside = plane.Distance(from.position) >= 0;
    const bool to_inside = plane.Distance(to.position) >= 0;
    if (from_inside) kept.Add(from);
    if (from_inside != to_inside)
      kept.Add(from_inside ? Cut(from, to, plane) : Cut(to, from, plane));
  }
  return kept;
}

class Clipper {
 public:
  Clipper(const PrimitiveList& cluster, std::span<const VertexLanes> shaded, const DrawPlan& draw,
          const Box& band)
      : cluster_(cluster),
        shaded_(shaded),
        draw_(draw),
        band_(band),
        planes_{{{2, 1, -1},
                 {2, 0, 1},
                 {0, static_cast<double>(band.x0), 1},
                 {0, static_cast<double>(band.x1), -1},
                 {1, static_cast<double>(band.y0), 1},
                 {1, static_cast<double>(band.y1), -1}}},
        old_vertices_(static_cast<int>(shaded.size()) * kLanes) {
    pieces_.reserve(kClusterPrimitives);
  }

  void Add(int primitive) {
    std::array<int, 3> corners{};
    bool all_inside = true;
    for (int i = 0; i < 3; ++i) {
      corners[i] = cluster_.corner_groups[primitive / kLanes].offsets[i][primitive % kLanes] /
                   static_cast<int>(sizeof(ScreenVertex));
      all_inside &= cluster_.vertices[corners[i]].x != ScreenVertex::kOutside;
    }
    const int32_t mesh_index = cluster_.mesh_indices[primitive / kLanes][primitive % kLanes];
    if (all_inside) {
      pieces_.push_back({corners, mesh_index});
    } else {
      AddClipped(corners, mesh_index);
    }
  }

  PrimitiveList Finish(Arena& arena) const {
    if (pieces_.empty()) return {};
    const int count = static_cast<int>(pieces_.size());
    const int groups = (count + kLanes - 1) / kLanes;
    auto* corner_groups = arena.Allocate<CornerGroup>(groups);
    auto* mesh_indices = arena.Allocate<Lanes<int32_t>>(groups);
    for (int i = 0; i < groups * kLanes; ++i) {
      const Piece& piece = pieces_[std::min(i, count - 1)];
      mesh_indices[i / kLanes][i % kLanes] = piece.mesh_index;
      for (int corner = 0; corner < 3; ++corner) {
        corner_groups[i / kLanes].offsets[corner][i % kLanes] =
            static_cast<uint16_t>(piece.corners[corner] * sizeof(ScreenVertex));
      }
    }
    return {AllVertices(arena), corner_groups, mesh_indices, count};
  }

 private:
  struct Piece {
    std::array<int, 3> corners;
    int32_t mesh_index;
  };
  struct NewVertex {
    ScreenVertex screen;
    std::array<float, kMaxVaryings + 1> values;
  };

  void AddClipped(const std::array<int, 3>& corners, int32_t mesh_index) {
    const int corner_count = draw_.mesh->corners;
    Polygon polygon;
    for (int i = 0; i < corner_count; ++i) {
      ClipVertex vertex{{}, {0, 0, 0}, corners[i]};
      for (int axis = 0; axis < 4; ++axis) {
        vertex.position[axis] =
            shaded_[corners[i] / kLanes].clip_position[axis][corners[i] % kLanes];
        if (!std::isfinite(vertex.position[axis])) return;
      }
      vertex.weights[i] = 1;
      polygon.Add(vertex);
    }
    for (const ClipPlane& plane : planes_) {
      polygon = ClipToPlane(polygon, plane, corner_count == 3);
      if (polygon.size < corner_count) return;
    }

    std::array<int, Polygon::kMaxSize> indices{};
    for (int i = 0; i < polygon.size; ++i) {
      if (!(polygon.vertices[i].position.w > 0)) return;
      indices[i] = IndexOf(polygon.vertices[i], corners);
    }
    if (corner_count < 3) {
      const int last = indices[corner_count - 1];
      pieces_.push_back({{indices[0], last, last}, mesh_index});
    }
    for (int i = 2; i < polygon.size; ++i) {
      pieces_.push_back({{indices[0], indices[i - 1], indices[i]}, mesh_index});
    }
  }

  // A vertex that was inside keeps its place and its bits. Any other is projected here.
  int IndexOf(const ClipVertex& vertex, const std::array<int, 3>& corners) {
    if (vertex.index != kNew && cluster_.vertices[vertex.index].x != ScreenVertex::kOutside) {
      return vertex.index;
    }
    const glm::dvec4& p = vertex.position;
    const auto snap = [](double pixels, double low, double high) {
      return static_cast<int32_t>(std::nearbyint(std::clamp(pixels, low, high) * kSubpixels));
    };
    NewVertex made{{snap(p.x / p.w, band_.x0, band_.x1), snap(p.y / p.w, band_.y0, band_.y1),
                    static_cast<float>(std::clamp(p.z / p.w, 0.0, 1.0)), 0},
                   {static_cast<float>(1 / p.w)}};
    for (int varying = 0; draw_.quads > 0 && varying < draw_.shader.layout.varyings; ++varying) {
      double value = 0;
      for (int i = 0; i < 3; ++i) {
        value +=
            vertex.weights[i] * shaded_[corners[i] / kLanes].varyings[varying][corners[i] % kLanes];
      }
      made.values[varying + 1] = static_cast<float>(value / p.w);
    }
    new_vertices_.push_back(made);
    return old_vertices_ + static_cast<int>(new_vertices_.size()) - 1;
  }

  const ScreenVertex* AllVertices(Arena& arena) const {
    if (new_vertices_.empty()) return cluster_.vertices;
    const auto old_count = static_cast<size_t>(old_vertices_);
    const size_t count = old_count + new_vertices_.size();
    auto* all = arena.Allocate<ScreenVertex>(count * (1 + draw_.quads));
    for (int part = 0; part <= draw_.quads; ++part) {
      ScreenVertex* out = all + part * count;
      std::memcpy(out, cluster_.vertices + part * old_count, old_count * sizeof(ScreenVertex));
      out += old_count;
      for (const NewVertex& made : new_vertices_) {
        const void* source = part == 0 ? static_cast<const void*>(&made.screen)
                                       : &made.values[size_t{4} * (part - 1)];
        std::memcpy(out++, source, sizeof(ScreenVertex));
      }
    }
    for (size_t i = 0; i < count; ++i) all[i].quad_stride = static_cast<int32_t>(count);
    return all;
  }

  const PrimitiveList& cluster_;
  std::span<const VertexLanes> shaded_;
  const DrawPlan& draw_;
  Box band_;
  std::array<ClipPlane, 6> planes_;
  int old_vertices_;
  std::vector<Piece> pieces_;
  std::vector<NewVertex> new_vertices_;
};

}  // namespace

PrimitiveList Clip(const PrimitiveList& cluster, std::span<const VertexLanes> shaded,
                   const DrawPlan& draw, const Box& guard_band, Arena& arena) {
  Clipper clipper(cluster, shaded, draw, guard_band);
  for (int primitive = 0; primitive < cluster.count; ++primitive) clipper.Add(primitive);
  return clipper.Finish(arena);
}

}  // namespace rastrum
