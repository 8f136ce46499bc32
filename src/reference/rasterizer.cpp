#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "rastrum/reference.h"

namespace rastrum::reference {
namespace {

// Corners are rounded to a grid this much finer than the pixels, so that the test of whether a
// point is inside is made with whole numbers, and is exact.
constexpr int64_t kSubpixels = 256;
// How many pixels from the middle of the image a corner may lie.
constexpr int kGuardBand = 16000;

// Before the division by w: x / w and y / w will be pixels, and z / w depth.
struct Corner {
  glm::dvec4 position;
  glm::dvec4 color;
  bool made_by_clipping = false;
};

using Point = glm::vec<2, int64_t>;

struct ScreenCorner {
  Point point;
  double depth;
  double inverse_w;
  glm::dvec4 color;
};

// Step 1: the viewport. -w..w becomes 0..width * w, y turns downwards, and near becomes 1.
Corner ToViewport(const Vertex& vertex, const Frame& frame) {
  const glm::vec4& p = vertex.clip_position;
  const glm::vec3 half(static_cast<float>(frame.color.width()) / 2,
                       static_cast<float>(frame.color.height()) / 2, 0.5F);
  return {glm::vec4(half * glm::vec3(p.x, -p.y, -p.z) + half * p.w, p.w), vertex.color};
}

// Step 2: clipping. Keeps the part of a polygon where sign * (position[axis] - limit * w) >= 0.
// Dividing by w is only safe afterwards: behind the eye, w is negative.
std::vector<Corner> Clip(const std::vector<Corner>& polygon, int axis, double limit, double sign) {
  const auto distance = [&](const Corner& c) {
    return sign * (c.position[axis] - limit * c.position.w);
  };
  const auto cut = [&](const Corner& inside, const Corner& outside) {
    const double whole = distance(inside) - distance(outside);
    const double keep = -distance(outside) / whole;
    const double take = distance(inside) / whole;
    Corner crossing{inside.position * keep + outside.position * take,
                    inside.color * keep + outside.color * take, true};
    crossing.position[axis] = limit * crossing.position.w;
    return crossing;
  };

  std::vector<Corner> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Corner& from = polygon[i];
    const Corner& to = polygon[(i + 1) % polygon.size()];
    if (distance(from) >= 0) kept.push_back(from);
    if (distance(from) >= 0 && distance(to) < 0) kept.push_back(cut(from, to));
    if (distance(from) < 0 && distance(to) >= 0) kept.push_back(cut(to, from));
  }
  return kept;
}

// Step 3: the perspective division, and snapping to the subpixel grid. A given corner is divided in
// single precision, as a GPU would, and as the pipeline does.
ScreenCorner Project(const Corner& corner) {
  const glm::dvec4& p = corner.position;
  const glm::dvec3 screen = corner.made_by_clipping
                                ? glm::dvec3(p) / p.w
                                : glm::dvec3(glm::vec3(p) * (1 / static_cast<float>(p.w)));
  return {{std::llrint(screen.x * kSubpixels), std::llrint(screen.y * kSubpixels)},
          screen.z,
          1 / p.w,
          corner.color};
}

// Twice the area of the triangle a, b, p: positive if p is to the right of the way from a to b.
int64_t SignedArea(Point a, Point b, Point p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// The fill rule. A point exactly on an edge belongs to the triangle whose top or left edge it is,
// so of two triangles that share the edge, exactly one draws it.
bool IsInsideEdge(Point from, Point to, Point p) {
  const bool top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
  return SignedArea(from, to, p) > 0 || (SignedArea(from, to, p) == 0 && top_or_left);
}

// Step 4: test the centre of every pixel in the bounding box.
void Fill(const ScreenCorner& a, ScreenCorner b, ScreenCorner c, int32_t id, Frame& frame) {
  if (SignedArea(a.point, b.point, c.point) < 0) std::swap(b, c);
  const int64_t area = SignedArea(a.point, b.point, c.point);
  if (area == 0) return;

  const Point last_pixel(frame.color.width() - 1, frame.color.height() - 1);
  const Point low = glm::max(glm::min(a.point, glm::min(b.point, c.point)) / kSubpixels, Point(0));
  const Point high =
      glm::min(glm::max(a.point, glm::max(b.point, c.point)) / kSubpixels, last_pixel);
  for (auto y = static_cast<int>(low.y); y <= high.y; ++y) {
    for (auto x = static_cast<int>(low.x); x <= high.x; ++x) {
      const Point p = Point(x, y) * kSubpixels + kSubpixels / 2;
      if (!IsInsideEdge(b.point, c.point, p) || !IsInsideEdge(c.point, a.point, p) ||
          !IsInsideEdge(a.point, b.point, p)) {
        continue;
      }

      // Step 5: barycentric weights. A corner's is the share of the area that lies opposite it.
      const glm::dvec3 weights =
          glm::dvec3(SignedArea(b.point, c.point, p), SignedArea(c.point, a.point, p),
                     SignedArea(a.point, b.point, p)) /
          static_cast<double>(area);

      // Step 6: the depth test. Depth is linear across the screen.
      const double depth =
          a.depth + weights.y * (b.depth - a.depth) + weights.z * (c.depth - a.depth);
      if (!(depth > frame.depth(x, y))) continue;

      // Step 7: colour is linear in space instead, so distant corners count for less.
      const glm::dvec3 in_space = weights * glm::dvec3(a.inverse_w, b.inverse_w, c.inverse_w);
      frame.color(x, y) = (a.color * in_space.x + b.color * in_space.y + c.color * in_space.z) /
                          (in_space.x + in_space.y + in_space.z);
      frame.depth(x, y) = depth;
      frame.triangle(x, y) = id;
    }
  }
}

}  // namespace

Frame::Frame(int width, int height)
    : color(width, height, kTransparent), depth(width, height, 0), triangle(width, height, -1) {}

void DrawTriangle(const std::array<Vertex, 3>& corners, int32_t id, Frame& frame) {
  std::vector<Corner> polygon;
  for (const Vertex& vertex : corners) {
    polygon.push_back(ToViewport(vertex, frame));
    const glm::dvec4& p = polygon.back().position;
    if (!std::isfinite(p.x + p.y + p.z + p.w)) return;
  }

  polygon = Clip(polygon, 2, 1, -1);  // the near plane
  polygon = Clip(polygon, 2, 0, 1);   // the far plane
  const glm::ivec2 middle((frame.color.width() - 1) / 2, (frame.color.height() - 1) / 2);
  for (const int axis : {0, 1}) {
    polygon = Clip(polygon, axis, middle[axis] - kGuardBand, 1);
    polygon = Clip(polygon, axis, middle[axis] + kGuardBand, -1);
  }
  if (std::ranges::any_of(polygon, [](const Corner& c) { return c.position.w <= 0; })) return;

  // What is left is convex, so a fan covers it.
  for (size_t i = 2; i < polygon.size(); ++i) {
    Fill(Project(polygon[0]), Project(polygon[i - 1]), Project(polygon[i]), id, frame);
  }
}

}  // namespace rastrum::reference
