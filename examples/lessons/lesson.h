// What the lessons share: checks, and figures made of enlarged pixels.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <string>
#include <vector>

#include "rastrum/canvas.h"

using rastrum::Color, rastrum::Grid, rastrum::Image, rastrum::Rgba8;

inline constexpr Rgba8 kPaper{243, 243, 238, 255};
inline constexpr Rgba8 kInk{30, 30, 40, 255};
inline constexpr Rgba8 kGrey{170, 170, 175, 255};
inline constexpr Rgba8 kSky{120, 175, 230, 255};
inline constexpr Rgba8 kAmber{245, 195, 95, 255};
inline constexpr Rgba8 kMint{130, 205, 150, 255};
inline constexpr Rgba8 kCoral{232, 90, 80, 255};

Color ToColor(Rgba8 bytes);
Rgba8 ToBytes(const Color& color);

// How many pixels differ by more than `levels` in some channel.
int CountDifferences(const Image& a, const Image& b, int levels = 0);

// An image with marks on top. Positions are in the image's own pixels, whatever the zoom.
class Figure {
 public:
  // From a zoom of 8, each pixel's border and centre are shown.
  explicit Figure(const Image& image, int zoom = 1);

  Figure& Line(glm::vec2 from, glm::vec2 to, Rgba8 color = kInk);
  Figure& Outline(const std::vector<glm::vec2>& corners, Rgba8 color = kInk);
  Figure& Dot(glm::vec2 at, Rgba8 color = kInk);

  Image Render() const;

 private:
  void Mark(rastrum::Topology topology, const std::vector<glm::vec2>& points, Rgba8 color,
            float size);

  Image enlarged_;
  float zoom_;
  std::vector<rastrum::Draw> marks_;
};

// Prints the claim, and whether it holds.
void Check(bool holds, const char* claim);

// Writes the figures side by side to NAME.png. Returns the exit status: 1 if a check failed.
int Finish(const std::string& name, const std::vector<Figure>& figures);
