#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <ostream>
#include <string>
#include <vector>

#include "harness/random.h"
#include "rastrum/pipeline.h"

namespace rastrum {

using bench::Random;

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr FrameSettings kLinearFrame{.encoding = Encoding::kLinear};

inline std::ostream& operator<<(std::ostream& out, Rgba8 c) {
  return out << '(' << +c.r << ", " << +c.g << ", " << +c.b << ", " << +c.a << ')';
}

inline int Between(Random& random, int low, int high) {
  return low + static_cast<int>(random.Below(high - low + 1));
}

inline Image RandomImage(Random& random, int width, int height) {
  const auto byte = [&random] { return static_cast<uint8_t>(random.Bits()); };
  Image image(width, height);
  for (Rgba8& pixel : image.values()) pixel = {byte(), byte(), byte(), byte()};
  return image;
}

// Draws to all four grids.
inline Framebuffer Drawn(const std::vector<Draw>& draws, int width, int height,
                         const FrameSettings& settings = kLinearFrame) {
  Framebuffer target{Image(width, height, {1, 2, 3, 4}), Grid<float>(width, height, kNan),
                     Grid<int32_t>(width, height, -7), Grid<int32_t>(width, height, -7)};
  DrawFrame(draws, target, settings);
  return target;
}

// Positions are pixels in x and y, and depth in z.
inline View PixelView(int width, int height) {
  View view;
  view.view_to_clip = {
      {2.0 / width, 0, 0, 0}, {0, -2.0 / height, 0, 0}, {0, 0, -2, 0}, {-1, 1, 1, 1}};
  return view;
}

inline glm::dmat4 Translation(const glm::dvec3& offset) {
  glm::dmat4 matrix(1);
  matrix[3] = {offset, 1};
  return matrix;
}

// Like VertexColorShader(), but it moves its vertices and always gives their alpha.
inline Shader LambdaColorShader() {
  return {{.varyings = 4, .moves_vertices = true},
          [](const VertexInput& in) {
            return VertexOutput{in.instance.object_to_clip * glm::vec4(in.position, 1),
                                {in.color.r, in.color.g, in.color.b, in.color.a}};
          },
          [](const FragmentInput& in) {
            return Color(in.varyings[0], in.varyings[1], in.varyings[2], in.varyings[3]);
          }};
}

// How many levels the worst channel of a pixel is from a colour. Rounding alone gives up to 0.5.
inline double LevelsApart(Rgba8 pixel, const glm::dvec4& color) {
  const auto apart = [](uint8_t byte, double value) {
    return std::isnan(value) ? 255 : std::abs(byte - 255 * std::clamp(value, 0.0, 1.0));
  };
  return std::max({apart(pixel.r, color.r), apart(pixel.g, color.g), apart(pixel.b, color.b),
                   apart(pixel.a, color.a)});
}

template <class T>
testing::AssertionResult Same(const Grid<T>& actual, const Grid<T>& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  const auto [got, wanted] = std::ranges::mismatch(actual.values(), expected.values());
  if (got == actual.values().end() || wanted == expected.values().end()) {
    return testing::AssertionFailure() << "the sizes differ";
  }
  const auto index = got - actual.values().begin();
  return testing::AssertionFailure()
         << "pixel (" << index % actual.width() << ", " << index / actual.width() << ") is " << *got
         << ", not " << *wanted;
}

inline testing::AssertionResult Same(const Framebuffer& actual, const Framebuffer& expected) {
  if (auto same = Same(actual.instance, expected.instance); !same) return same << " (instance)";
  if (auto same = Same(actual.primitive, expected.primitive); !same) return same << " (primitive)";
  if (auto same = Same(actual.depth, expected.depth); !same) return same << " (depth)";
  return Same(actual.color, expected.color);
}

// One string a row, with '#' where something is drawn and '.' elsewhere.
using Sketch = std::vector<std::string>;

inline Sketch SketchOf(const Image& image) {
  Sketch rows(image.height());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) rows[y] += image(x, y).a > 0 ? '#' : '.';
  }
  return rows;
}

}  // namespace rastrum
