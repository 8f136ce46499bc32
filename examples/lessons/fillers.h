// Lesson 9's ways to fill triangles. They all draw the same pixels; bench/lessons times them.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "lesson.h"

// Clockwise, with corners in 1/256 pixel.
struct Triangle {
  std::array<glm::vec<2, int64_t>, 3> corners;
  glm::mat3 colors;  // a column for each corner
  float depth;
};

// Up to 131,072 triangles. No two have the same depth, so a pixel's depth tells which it shows.
struct Scatter {
  int image_size = 0;  // a power of two, which converts to clip space exactly
  int count = 0;
  int reach = 0;  // the side of the square that a triangle's corners are drawn from, in pixels
  int grid = 1;   // corners are multiples of this many 256ths of a pixel
};

struct Step {
  std::string name;
  // Clears the colours and depths, and draws every triangle.
  std::function<void(rastrum::Framebuffer&)> draw;
};

// From the slowest on.
std::vector<Step> StepsFor(const Scatter& scatter);

rastrum::Framebuffer MakeTarget(int size);

// The same triangle at every pixel, and the same colour but for rounding.
bool SamePicture(const rastrum::Framebuffer& a, const rastrum::Framebuffer& b);

// The three edge functions at a pixel's centre, less 1 where the fill rule says so.
using Edges = glm::vec<3, int64_t>;
inline bool Inside(Edges edges) { return (edges.x | edges.y | edges.z) >= 0; }

inline constexpr int kBlockSide = 4;
enum class Block { kMissed, kCrossed, kWhole };

// What is worked out once for each triangle.
struct Setup {
  Setup(const Triangle& source, int image_size);

  Edges At(int x, int y) const;
  // The block whose first pixel has these values.
  Block Classify(Edges first) const;

  Triangle triangle;
  glm::ivec2 low, high;  // the first and last pixels of the box
  Edges bias{0};
  Edges per_x, per_y;
  Edges to_best, to_worst;  // from a block's first pixel to its highest and lowest values
  glm::mat3 edges_to_color;
};
