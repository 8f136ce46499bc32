// Lesson 6: the depth buffer (Catmull, 1974).
#include <algorithm>
#include <array>
#include <cmath>

#include "lesson.h"

using glm::vec3;

constexpr int kSize = 256;

// x and y are in pixels, and z is depth: 1 is near and 0 is far.
struct Triangle {
  vec3 a, b, c;
  Rgba8 color;
};

// Each one's wide end is near and its tip is far, so each lies over one other and under the third.
constexpr std::array<Triangle, 3> kTriangles{{
    {{30, 160, 0.9}, {27, 226, 0.9}, {249, 194, 0.2}, kSky},
    {{176, 241, 0.9}, {232, 206, 0.9}, {95, 12, 0.2}, kAmber},
    {{171, 46, 0.9}, {114, 14, 0.9}, {39, 244, 0.2}, kMint},
}};

struct Frame {
  Image color{kSize, kSize, kPaper};
  Grid<float> depth{kSize, kSize, 0};
};

Frame Draw(const std::array<int, 3>& order, bool test_depth) {
  Frame frame;
  for (const int index : order) {
    const auto& [a, b, c, color] = kTriangles[index];
    for (int y = 0; y < kSize; ++y) {
      for (int x = 0; x < kSize; ++x) {
        const vec3 weights = rastrum::GetBarycentricCoord(a, b, c, glm::vec2(x, y) + 0.5F);
        if (std::min({weights.x, weights.y, weights.z}) < 0) continue;

        const float depth = weights.x * a.z + weights.y * b.z + weights.z * c.z;
        if (test_depth && depth <= frame.depth(x, y)) continue;
        frame.depth(x, y) = depth;
        frame.color(x, y) = color;
      }
    }
  }
  return frame;
}

rastrum::Framebuffer DrawWithPipeline() {
  rastrum::MeshData data;
  for (const auto& [a, b, c, color] : kTriangles) {
    for (const vec3 p : {a, b, c}) {
      data.positions.emplace_back(2 * p.x / kSize - 1, 1 - 2 * p.y / kSize, 1 - 2 * p.z);
      data.colors.push_back(ToColor(color));
    }
  }
  const std::vector<rastrum::Draw> draws{{rastrum::Mesh(data)}};
  rastrum::Framebuffer target{.color = Image(kSize, kSize), .depth = Grid<float>(kSize, kSize)};
  rastrum::DrawFrame(draws, target,
                     {.clear = ToColor(kPaper), .encoding = rastrum::Encoding::kLinear});
  return target;
}

int main() {
  const rastrum::Framebuffer expected = DrawWithPipeline();
  int right_with_test = 0;
  int right_without = 0;
  std::array order{0, 1, 2};
  do {
    right_with_test += Draw(order, true).color == expected.color;
    right_without += Draw(order, false).color == expected.color;
  } while (std::ranges::next_permutation(order).found);
  Check(right_with_test == 6, "with a depth test, all six orders give the pipeline's picture");
  Check(right_without == 0, "without one, no order does");

  const Frame frame = Draw(order, true);
  Check(std::ranges::equal(frame.depth.values(), expected.depth.values(),
                           [](float a, float b) { return std::abs(a - b) < 1e-5F; }),
        "the pipeline has the same depths");

  Image depths(kSize, kSize);
  std::ranges::transform(frame.depth.values(), depths.values().begin(), [](float depth) {
    return ToBytes({vec3(depth), 1});
  });
  return Finish("6_depth", {Figure(Draw(order, false).color), Figure(depths), Figure(frame.color)});
}
