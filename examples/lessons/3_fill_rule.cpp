// Lesson 3: shared edges and the fill rule.
#include <array>

#include "lesson.h"

using Point = glm::vec<2, int64_t>;

Point Snap(glm::vec2 position) { return glm::round(position * 256.F); }

int64_t Edge(Point a, Point b, Point p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// Three rules for the edge from a to b of a clockwise triangle.
bool Greedy(Point a, Point b, Point p) { return Edge(a, b, p) >= 0; }
bool Shy(Point a, Point b, Point p) { return Edge(a, b, p) > 0; }
bool TopLeft(Point a, Point b, Point p) {
  const bool left = b.y < a.y;
  const bool top = b.y == a.y && b.x > a.x;
  return Edge(a, b, p) - (left || top ? 0 : 1) >= 0;
}

constexpr int kSize = 11;
const std::vector<glm::vec2> kSquare{{1.5, 1.5}, {9.5, 1.5}, {9.5, 9.5}, {1.5, 9.5}};
constexpr std::array kColors{kSky, kAmber, kMint, kGrey};

// The square as four triangles that meet at `hub`. A pixel that is drawn twice turns red.
Image DrawSquare(glm::vec2 hub, bool (*inside)(Point, Point, Point)) {
  Image image(kSize, kSize, kPaper);
  for (int side = 0; side < 4; ++side) {
    const Point a = Snap(kSquare[side]), b = Snap(kSquare[(side + 1) % 4]), c = Snap(hub);
    for (int y = 0; y < kSize; ++y) {
      for (int x = 0; x < kSize; ++x) {
        const Point p = Snap(glm::vec2(x, y) + 0.5F);
        if (!inside(a, b, p) || !inside(b, c, p) || !inside(c, a, p)) continue;
        image(x, y) = image(x, y) == kPaper ? kColors[side] : kCoral;
      }
    }
  }
  return image;
}

// Whether the square's 8 x 8 pixels are drawn once each, and no others.
bool IsWatertight(const Image& image) {
  for (int y = 0; y < kSize; ++y) {
    for (int x = 0; x < kSize; ++x) {
      const bool in_square = x >= 1 && x <= 8 && y >= 1 && y <= 8;
      if (image(x, y) == kCoral || (image(x, y) != kPaper) != in_square) return false;
    }
  }
  return true;
}

Image DrawWithCanvas(glm::vec2 hub) {
  rastrum::Canvas canvas(kSize, kSize, ToColor(kPaper));
  for (int side = 0; side < 4; ++side) {
    const Color color = ToColor(kColors[side]);
    canvas.DrawPrimitive({kSquare[side], color}, {kSquare[(side + 1) % 4], color}, {hub, color});
  }
  return canvas.Pixels();
}

int main() {
  bool watertight = true;
  bool matches = true;
  for (int i = 0; i < 31 * 31; ++i) {
    const glm::vec2 hub = 1.75F + glm::vec2(i % 31, i / 31) / 4.F;
    const Image image = DrawSquare(hub, TopLeft);
    watertight &= IsWatertight(image);
    matches &= image == DrawWithCanvas(hub);
  }
  Check(watertight, "with the hub in 961 places, the top-left rule draws each pixel once");
  Check(matches, "Canvas gives each pixel to the same triangle");

  const glm::vec2 hub(5.5);
  Check(!IsWatertight(DrawSquare(hub, Greedy)) && !IsWatertight(DrawSquare(hub, Shy)),
        "the other two rules fail");

  std::vector<Figure> figures;
  for (const auto rule : {Greedy, Shy, TopLeft}) {
    Figure& figure = figures.emplace_back(DrawSquare(hub, rule), 22);
    figure.Outline(kSquare).Line(kSquare[0], kSquare[2]).Line(kSquare[1], kSquare[3]);
  }
  return Finish("3_fill_rule", figures);
}
