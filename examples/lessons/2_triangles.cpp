// Lesson 2: triangles and barycentric coordinates.
#include <algorithm>

#include "lesson.h"

using glm::vec2, glm::vec3;

// Twice the area of the triangle a, b, p: positive if p is to the right of the way from a to b.
float Edge(vec2 a, vec2 b, vec2 p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

vec3 WeightsFromAreas(vec2 a, vec2 b, vec2 c, vec2 p) {
  return vec3(Edge(b, c, p), Edge(c, a, p), Edge(a, b, p)) / Edge(a, b, c);
}

// The signed distance of p from the line through a and b.
float Distance(vec2 a, vec2 b, vec2 p) {
  const vec2 normal = glm::normalize(vec2(a.y - b.y, b.x - a.x));
  return glm::dot(p - a, normal);
}

vec3 WeightsFromDistances(vec2 a, vec2 b, vec2 c, vec2 p) {
  return {Distance(b, c, p) / Distance(b, c, a), Distance(c, a, p) / Distance(c, a, b),
          Distance(a, b, p) / Distance(a, b, c)};
}

// a is red, b green and c blue. All three must lie in the image, and not on one line.
Image DrawTriangle(vec2 a, vec2 b, vec2 c, int size) {
  Image image(size, size, kPaper);
  // Set-up, once a triangle: the box around it.
  const glm::ivec2 low = glm::floor(glm::min(a, glm::min(b, c)));
  const glm::ivec2 high = glm::ceil(glm::max(a, glm::max(b, c)));
  // Traversal: every pixel centre in the box.
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const vec3 weights = WeightsFromAreas(a, b, c, vec2(x, y) + 0.5F);
      if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
      image(x, y) = ToBytes(weights.x * rastrum::kRed + weights.y * rastrum::kGreen +
                            weights.z * rastrum::kBlue);
    }
  }
  return image;
}

int main() {
  constexpr int kSize = 256;
  const vec2 a(112, 16), b(16, 192), c(240, 240);

  float worst = 0;
  for (int i = 0; i < kSize * kSize; ++i) {
    const vec2 p(i % kSize, i / kSize);
    const vec3 weights = WeightsFromAreas(a, b, c, p);
    worst = std::max({worst, glm::distance(weights, WeightsFromDistances(a, b, c, p)),
                      glm::distance(weights, rastrum::GetBarycentricCoord(a, b, c, p)),
                      glm::distance(weights.x * a + weights.y * b + weights.z * c, p) / kSize});
  }
  Check(worst < 1e-5F, "areas, distances and the library give the same weights, which rebuild p");

  const Image smooth = DrawTriangle(a, b, c, kSize);
  rastrum::Canvas canvas(kSize, kSize, ToColor(kPaper));
  canvas.DrawPrimitive({a, rastrum::kRed}, {b, rastrum::kGreen}, {c, rastrum::kBlue});
  Check(CountDifferences(smooth, canvas.Pixels(), 1) == 0, "Canvas draws the same triangle");

  // The part opposite each corner, in that corner's colour.
  const vec2 p(118, 112);
  const auto fill = [&](vec2 from, vec2 to, Rgba8 color) {
    canvas.DrawPrimitive({from, ToColor(color)}, {to, ToColor(color)}, {p, ToColor(color)});
  };
  fill(b, c, kCoral);
  fill(c, a, kMint);
  fill(a, b, kSky);
  Figure areas(canvas.Pixels());
  areas.Outline({a, b, c}).Line(p, a).Line(p, b).Line(p, c);
  areas.Dot(a, kCoral).Dot(b, kMint).Dot(c, kSky).Dot(p);

  Figure coarse(DrawTriangle(a / 16.F, b / 16.F, c / 16.F, 16), 16);
  coarse.Outline({{1, 1}, {15, 1}, {15, 15}, {1, 15}}, kGrey);
  coarse.Outline({a / 16.F, b / 16.F, c / 16.F});
  return Finish("2_triangles", {areas, coarse, Figure(smooth)});
}
