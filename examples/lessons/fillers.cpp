#include "fillers.h"

#include <algorithm>
#include <random>
#include <utility>

#include "rastrum/threads.h"

namespace {

using Point = glm::vec<2, int64_t>;
using rastrum::Framebuffer;

int64_t Edge(Point a, Point b, Point p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// The depth test and the colour, which are the same in every step.
inline void Shade(const Setup& t, int x, int y, Edges edges, Framebuffer& target) {
  if (t.triangle.depth <= target.depth(x, y)) return;
  target.depth(x, y) = t.triangle.depth;
  const glm::vec<3, uint8_t> color(t.edges_to_color * glm::vec3(edges - t.bias) + 0.5F);
  target.color(x, y) = {color.r, color.g, color.b, 255};
}

void FillEveryPixel(const Setup& t, Framebuffer& target) {
  for (int y = 0; y < target.color.height(); ++y) {
    for (int x = 0; x < target.color.width(); ++x) {
      const Edges edges = t.At(x, y);
      if (Inside(edges)) Shade(t, x, y, edges, target);
    }
  }
}

void FillBox(const Setup& t, Framebuffer& target) {
  for (int y = t.low.y; y <= t.high.y; ++y) {
    for (int x = t.low.x; x <= t.high.x; ++x) {
      const Edges edges = t.At(x, y);
      if (Inside(edges)) Shade(t, x, y, edges, target);
    }
  }
}

void FillStepping(const Setup& t, Framebuffer& target) {
  Edges row = t.At(t.low.x, t.low.y);
  for (int y = t.low.y; y <= t.high.y; ++y, row += t.per_y) {
    Edges edges = row;
    for (int x = t.low.x; x <= t.high.x; ++x, edges += t.per_x) {
      if (Inside(edges)) Shade(t, x, y, edges, target);
    }
  }
}

void FillScanlines(const Setup& t, Framebuffer& target) {
  Edges row = t.At(t.low.x, t.low.y);
  for (int y = t.low.y; y <= t.high.y; ++y, row += t.per_y) {
    // Solve row + per_x * i >= 0 for each edge.
    int64_t first = 0;
    int64_t last = t.high.x - t.low.x;
    for (int edge = 0; edge < 3; ++edge) {
      const int64_t value = row[edge];
      const int64_t slope = t.per_x[edge];
      if (value < 0 && slope <= 0) last = -1;
      if (value < 0 && slope > 0) first = std::max(first, (slope - 1 - value) / slope);
      if (value >= 0 && slope < 0) last = std::min(last, value / -slope);
    }
    Edges edges = row + t.per_x * first;
    for (int64_t i = first; i <= last; ++i, edges += t.per_x) {
      Shade(t, t.low.x + static_cast<int>(i), y, edges, target);
    }
  }
}

void FillBlocks(const Setup& t, Framebuffer& target) {
  for (int top = t.low.y & -kBlockSide; top <= t.high.y; top += kBlockSide) {
    for (int left = t.low.x & -kBlockSide; left <= t.high.x; left += kBlockSide) {
      Edges row = t.At(left, top);
      const Block block = t.Classify(row);
      if (block == Block::kMissed) continue;
      for (int y = top; y < top + kBlockSide; ++y, row += t.per_y) {
        Edges edges = row;
        for (int x = left; x < left + kBlockSide; ++x, edges += t.per_x) {
          if (block == Block::kWhole || Inside(edges)) Shade(t, x, y, edges, target);
        }
      }
    }
  }
}

std::vector<Triangle> MakeTriangles(const Scatter& scatter) {
  std::mt19937 random(9);
  const auto point_within = [&](int pixels) {
    Point point;
    for (const int axis : {0, 1}) point[axis] = random() % (pixels * 256 / scatter.grid);
    return point * int64_t{scatter.grid};
  };
  std::vector<Triangle> triangles;
  while (std::ssize(triangles) < scatter.count) {
    // An odd multiplier shuffles the depths without repeating one.
    Triangle triangle{{}, {}, static_cast<float>(triangles.size() * 40503 % 131072 + 1) / 262144};
    const Point place = point_within(scatter.image_size) - int64_t{scatter.reach} * 128;
    for (Point& corner : triangle.corners) corner = place + point_within(scatter.reach);
    for (int i = 0; i < 9; ++i) triangle.colors[i / 3][i % 3] = (random() % 256) / 255.F;
    auto& [a, b, c] = triangle.corners;
    if (Edge(a, b, c) < 0) std::swap(b, c);
    if (Edge(a, b, c) > 0) triangles.push_back(triangle);
  }
  return triangles;
}

rastrum::Mesh MakeMesh(const std::vector<Triangle>& triangles, int image_size) {
  rastrum::MeshData data;
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      const glm::vec2 ndc = glm::vec2(triangle.corners[i]) / (image_size * 128.F) - 1.F;
      data.positions.emplace_back(ndc.x, -ndc.y, 1 - 2 * triangle.depth);
      data.colors.emplace_back(triangle.colors[i], 1);
    }
  }
  return rastrum::Mesh(std::move(data));
}

}  // namespace

Setup::Setup(const Triangle& source, int image_size) : triangle(source) {
  const auto& [a, b, c] = triangle.corners;
  low = glm::max(glm::ivec2(glm::min(a, glm::min(b, c))) / 256, 0);
  high = glm::min(glm::ivec2(glm::max(a, glm::max(b, c))) / 256, image_size - 1);
  per_x = At(1, 0) - At(0, 0);
  per_y = At(0, 1) - At(0, 0);
  for (int edge = 0; edge < 3; ++edge) {
    const bool top_or_left = per_x[edge] > 0 || (per_x[edge] == 0 && per_y[edge] > 0);
    bias[edge] = top_or_left ? 0 : -1;
  }
  to_best = (glm::max(per_x, Edges(0)) + glm::max(per_y, Edges(0))) * Edges(kBlockSide - 1);
  to_worst = (glm::min(per_x, Edges(0)) + glm::min(per_y, Edges(0))) * Edges(kBlockSide - 1);
  edges_to_color = triangle.colors * (255 / static_cast<float>(Edge(a, b, c)));
}

Edges Setup::At(int x, int y) const {
  const auto& [a, b, c] = triangle.corners;
  const Point centre(x * 256 + 128, y * 256 + 128);
  return Edges(Edge(b, c, centre), Edge(c, a, centre), Edge(a, b, centre)) + bias;
}

Block Setup::Classify(Edges first) const {
  if (!Inside(first + to_best)) return Block::kMissed;
  return Inside(first + to_worst) ? Block::kWhole : Block::kCrossed;
}

std::vector<Step> StepsFor(const Scatter& scatter) {
  const std::vector<Triangle> triangles = MakeTriangles(scatter);
  const auto by_hand = [&](void (*fill)(const Setup&, Framebuffer&)) {
    return [triangles, fill](Framebuffer& target) {
      std::ranges::fill(target.color.values(), Rgba8{});
      std::ranges::fill(target.depth.values(), 0);
      for (const Triangle& triangle : triangles) fill({triangle, target.color.width()}, target);
    };
  };
  const std::vector<rastrum::Draw> draws{{MakeMesh(triangles, scatter.image_size)}};
  rastrum::Prepare(draws);
  const auto pipeline = [&](int threads) {
    return [draws, threads](Framebuffer& target) {
      const rastrum::ThreadLimit limit(threads);
      rastrum::DrawFrame(draws, target, {.encoding = rastrum::Encoding::kLinear});
    };
  };
  return {{"every pixel", by_hand(FillEveryPixel)},
          {"bounding box", by_hand(FillBox)},
          {"stepped edges", by_hand(FillStepping)},
          {"scanlines", by_hand(FillScanlines)},
          {"blocks", by_hand(FillBlocks)},
          {"tiles and SIMD", pipeline(1)},
          {"threads", pipeline(rastrum::ThreadCount())}};
}

Framebuffer MakeTarget(int size) {
  return {.color = Image(size, size), .depth = Grid<float>(size, size)};
}

bool SamePicture(const Framebuffer& a, const Framebuffer& b) {
  return a.depth == b.depth && CountDifferences(a.color, b.color, 1) == 0;
}
