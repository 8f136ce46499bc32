// Lesson 1: pixels and lines (Bresenham, 1965).
#include <cstdlib>
#include <utility>

#include "lesson.h"

void DrawLine(glm::ivec2 from, glm::ivec2 to, Rgba8 color, Image& image) {
  // Walk along the axis on which the line is longer: 0 is x, and 1 is y.
  const int along = std::abs(to.y - from.y) > std::abs(to.x - from.x) ? 1 : 0;
  const int across = 1 - along;
  if (from[along] > to[along]) std::swap(from, to);
  const int run = to[along] - from[along];
  const int rise = to[across] - from[across];

  // How far across its pixel the true line is, from 0 to 2 * run. It starts in the middle.
  int offset = run;
  for (glm::ivec2 pixel = from; pixel[along] <= to[along]; ++pixel[along]) {
    image(pixel.x, pixel.y) = color;
    offset += 2 * rise;
    const int step = offset >= 2 * run ? 1 : offset < 0 ? -1 : 0;
    pixel[across] += step;
    offset -= step * 2 * run;
  }
}

bool MatchesCanvas(glm::ivec2 from, glm::ivec2 to) {
  Image ours(7, 7);
  DrawLine(from, to, kInk, ours);
  rastrum::Canvas canvas(7, 7);
  canvas.DrawLine({from, ToColor(kInk)}, {to, ToColor(kInk)});
  return ours == canvas.Pixels();
}

int main() {
  bool all_match = true;
  for (int i = 0; i < 49; ++i) {
    for (int j = 0; j < 49; ++j) all_match &= MatchesCanvas({i % 7, i / 7}, {j % 7, j / 7});
  }
  Check(all_match, "all 2,401 lines in a 7 x 7 image have the pixels of Canvas::DrawLine");

  Image image(30, 12, kPaper);
  image(0, 0) = kCoral;
  DrawLine({2, 3}, {15, 8}, kSky, image);
  DrawLine({18, 10}, {21, 1}, kAmber, image);
  DrawLine({23, 3}, {28, 8}, kMint, image);
  Figure figure(image, 22);
  figure.Line({2.5, 3.5}, {15.5, 8.5}).Line({18.5, 10.5}, {21.5, 1.5});
  figure.Line({23.5, 3.5}, {28.5, 8.5});
  return Finish("1_lines", {figure});
}
