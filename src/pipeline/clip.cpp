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
      : header_(*cluster.header),
        vertices_(header_.At(0)),
        shaded_(shaded),
        draw_(draw),
        band_(band),
        planes_{{{2, 1, -1},
                 {2, 0, 1},
                 {0, static_cast<double>(band.x0), 1},
                 {0, static_cast<double>(band.x1), -1},
                 {1, static_cast<double>(band.y0), 1},
                 {1, static_cast<double>(band.y1), -1}}} {
    pieces_.reserve(kClusterPrimitives);
  }

  void Add(const Indices& primitive) {
    std::array<int, 3> corners{};
    bool all_inside = true;
    for (int i = 0; i < 3; ++i) {
      corners[i] = primitive.byte_offsets[i] / static_cast<int>(sizeof(ScreenVertex));
      all_inside &= vertices_[corners[i]].x != ScreenVertex::kOutside;
    }
    if (all_inside) {
      pieces_.push_back(primitive);
    } else {
      AddClipped(corners, primitive.in_cluster);
    }
  }

  PrimitiveList Finish(Arena& arena) const {
    if (pieces_.empty()) return {};
    auto* indices = arena.Allocate<Indices>(pieces_.size() + kLanes);
    std::fill_n(std::ranges::copy(pieces_, indices).out, kLanes, pieces_.back());
    return {AllVertices(arena), indices, static_cast<int>(pieces_.size())};
  }

 private:
  struct NewVertex {
    ScreenVertex screen;
    std::array<float, kMaxVaryings + 1> values;
  };

  void AddPiece(int a, int b, int c, uint16_t in_cluster) {
    const auto offset = [](int index) {
      return static_cast<uint16_t>(index * sizeof(ScreenVertex));
    };
    pieces_.push_back({{offset(a), offset(b), offset(c)}, in_cluster});
  }

  void AddClipped(const std::array<int, 3>& corners, uint16_t in_cluster) {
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
      AddPiece(indices[0], last, last, in_cluster);
    }
    for (int i = 2; i < polygon.size; ++i) {
      AddPiece(indices[0], indices[i - 1], indices[i], in_cluster);
    }
  }

  // A vertex that was inside keeps its place and its bits. Any other is projected here.
  int IndexOf(const ClipVertex& vertex, const std::array<int, 3>& corners) {
    if (vertex.index != kNew && vertices_[vertex.index].x != ScreenVertex::kOutside) {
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
    return header_.count + static_cast<int>(new_vertices_.size()) - 1;
  }

  const VertexHeader* AllVertices(Arena& arena) const {
    if (new_vertices_.empty()) return &header_;
    VertexHeader longer = header_;
    longer.count += static_cast<int32_t>(new_vertices_.size());
    VertexHeader* all = AllocateVertices(longer, draw_.quads, arena);
    ScreenVertex* out = all->vertices();
    for (ptrdiff_t part = 0; part <= draw_.quads; ++part) {
      out = std::copy_n(vertices_ + part * header_.count, header_.count, out);
      for (const NewVertex& made : new_vertices_) {
        const void* source = part == 0 ? static_cast<const void*>(&made.screen)
                                       : &made.values[size_t{4} * (part - 1)];
        std::memcpy(out++, source, sizeof(ScreenVertex));
      }
    }
    const int32_t stride = vertices_[0].signed_stride < 0 ? -longer.count : longer.count;
    for (ScreenVertex& vertex : std::span(all->vertices(), longer.count))
      vertex.signed_stride = stride;
    return all;
  }

  const VertexHeader& header_;
  const ScreenVertex* vertices_;
  std::span<const VertexLanes> shaded_;
  const DrawPlan& draw_;
  Box band_;
  std::array<ClipPlane, 6> planes_;
  std::vector<Indices> pieces_;
  std::vector<NewVertex> new_vertices_;
};

}  // namespace

PrimitiveList Clip(const PrimitiveList& cluster, std::span<const VertexLanes> shaded,
                   const DrawPlan& draw, const Box& guard_band, Arena& arena) {
  Clipper clipper(cluster, shaded, draw, guard_band);
  for (int i = 0; i < cluster.count; ++i) clipper.Add(cluster.indices[i]);
  return clipper.Finish(arena);
}

}  // namespace rastrum
