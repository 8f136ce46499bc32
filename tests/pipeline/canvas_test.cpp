#include "rastrum/canvas.h"

#include "helpers.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

constexpr Rgba8 kRedPixel{255, 0, 0, 255};
constexpr Rgba8 kGreenPixel{0, 255, 0, 255};
constexpr Rgba8 kBluePixel{0, 0, 255, 255};

void Cover(Canvas& canvas, const Color& color) {
  canvas.DrawPrimitive({{-1, -1}, color}, {{4e4, -1}, color}, {{-1, 4e4}, color});
}

// Gives false, and stops, where the line passes midway between two pixels and either would do.
bool Bresenham(glm::ivec2 from, glm::ivec2 to, Image& image) {
  const glm::ivec2 span = glm::abs(to - from);
  const glm::ivec2 step = glm::sign(to - from);
  const int major = span.y > span.x ? 1 : 0;
  const int minor = 1 - major;
  int error = -span[major];
  for (glm::ivec2 p = from;; p[major] += step[major]) {
    if (p.x >= 0 && p.x < image.width() && p.y >= 0 && p.y < image.height()) {
      image(p.x, p.y) = kRedPixel;
    }
    if (p == to) return true;
    error += 2 * span[minor];
    if (error == 0) return false;
    if (error > 0) {
      p[minor] += step[minor];
      error -= 2 * span[major];
    }
  }
}

TEST(Barycentric, GivesSignedAreasOverTheWhole) {
  EXPECT_EQ(GetBarycentricCoord({0, 0}, {8, 0}, {0, 4}, {0, 0}), glm::vec3(1, 0, 0));
  EXPECT_EQ(GetBarycentricCoord({0, 0}, {8, 0}, {0, 4}, {1, 1}), glm::vec3(0.625, 0.125, 0.25));
  EXPECT_EQ(GetBarycentricCoord({0, 0}, {0, 4}, {8, 0}, {1, 1}), glm::vec3(0.625, 0.25, 0.125));
  EXPECT_EQ(GetBarycentricCoord({0, 0}, {8, 0}, {0, 4}, {8, 4}), glm::vec3(-1, 1, 1));
  EXPECT_FALSE(std::signbit(GetBarycentricCoord({0, 0}, {0, 4}, {8, 0}, {4, 2}).x));
}

TEST(Barycentric, ZeroAreaHasNothingInside) {
  EXPECT_EQ(GetBarycentricCoord({0, 0}, {1, 1}, {2, 2}, {1, 1}), glm::vec3(-1, 1, 1));
  EXPECT_EQ(GetBarycentricCoord({3, 3}, {3, 3}, {3, 3}, {3, 3}), glm::vec3(-1, 1, 1));
}

TEST(Canvas, ColorsAreBarycentricInEitherWinding) {
  const Vertex a{{75, 3.25}, kRed};
  const Vertex b{{2.5, 90}, kGreen};
  const Vertex c{{140, 70.765625}, {0.2, 0.4, 1, 1}};
  for (const bool reversed : {false, true}) {
    Canvas canvas(131, 97);
    canvas.DrawPrimitive(a, reversed ? c : b, reversed ? b : c);
    for (int y = 0; y < canvas.height(); ++y) {
      for (int x = 0; x < canvas.width(); ++x) {
        const glm::vec3 w =
            GetBarycentricCoord(a.position, b.position, c.position, {x + 0.5, y + 0.5});
        const Color expected = std::min({w.x, w.y, w.z}) < 0
                                   ? kTransparent
                                   : w.x * a.color + w.y * b.color + w.z * c.color;
        ASSERT_LE(LevelsApart(canvas.Pixels()(x, y), expected), 0.501) << x << ", " << y;
      }
    }
  }
}

TEST(Canvas, CentresOnTopAndLeftEdgesAreInside) {
  Canvas canvas(5, 5);
  canvas.DrawPrimitive({{0.5, 0.5}, kRed}, {{3.5, 0.5}, kRed}, {{0.5, 3.5}, kRed});
  EXPECT_EQ(SketchOf(canvas.Pixels()), Sketch({"###..", "##...", "#....", ".....", "....."}));
  canvas.Clear();
  canvas.DrawPrimitive({{3.5, 3.5}, kRed}, {{3.5, 0.5}, kRed}, {{0.5, 3.5}, kRed});
  EXPECT_EQ(SketchOf(canvas.Pixels()), Sketch({".....", "..#..", ".##..", ".....", "....."}));
}

TEST(Canvas, LinesAreBresenhams) {
  Random random(1);
  int compared = 0;
  for (int i = 0; i < 300; ++i) {
    const int reach = std::array{2, 30, 200}[i % 3];
    const glm::ivec2 from{Between(random, -5, 140), Between(random, -5, 75)};
    const glm::ivec2 to =
        from + glm::ivec2{Between(random, -reach, reach), Between(random, -reach, reach)};
    Image expected(135, 70);
    if (!Bresenham(from, to, expected)) continue;
    Canvas canvas(135, 70);
    canvas.DrawLine({glm::vec2(from) + 0.9F, kRed}, {to, kRed});
    ASSERT_TRUE(Same(canvas.Pixels(), expected)) << "line " << i;
    ++compared;
  }
  EXPECT_GT(compared, 150);
}

TEST(Canvas, LinesAreTheSameBothWaysAndBlendTheirEnds) {
  const Vertex a{{0, 0}, kRed};
  const Vertex b{{4, 2}, kBlue};
  Canvas forth(5, 3);
  Canvas back(5, 3);
  forth.DrawLine(a, b);
  back.DrawLine(b, a);
  EXPECT_EQ(SketchOf(forth.Pixels()), Sketch({"#....", ".##..", "...##"}));
  EXPECT_EQ(SketchOf(back.Pixels()), SketchOf(forth.Pixels()));
  EXPECT_EQ(forth.Pixels()(0, 0), kRedPixel);
  EXPECT_EQ(forth.Pixels()(1, 1), (Rgba8{191, 0, 64, 255}));
  EXPECT_EQ(forth.Pixels()(4, 2), kBluePixel);
}

TEST(Canvas, DrawsWireframesAndCorners) {
  Canvas canvas(5, 5);
  canvas.DrawPrimitive({{0, 0}, kRed}, {{4, 0}, kRed}, {{0, 4}, kRed}, Fill::kWireframe);
  EXPECT_EQ(SketchOf(canvas.Pixels()), Sketch({"#####", "#..#.", "#.#..", "##...", "#...."}));
  canvas.Clear();
  canvas.DrawPrimitive({{0, 0}, kRed}, {{4, 0}, kRed}, {{0, 4}, kRed}, Fill::kPoints);
  EXPECT_EQ(SketchOf(canvas.Pixels()), Sketch({"#...#", ".....", ".....", ".....", "#...."}));
}

TEST(Canvas, DrawsTakeEffectInCallOrderWheneverPixelsAreRead) {
  Random random(2);
  Canvas canvas(70, 3, kBlue);
  Image expected(70, 3, kBluePixel);
  for (int i = 0; i < 1000; ++i) {
    const Rgba8 pixel{static_cast<uint8_t>(i), static_cast<uint8_t>(i / 4), 7, 255};
    const Color color = Color(pixel.r, pixel.g, pixel.b, pixel.a) / 255.F;
    const int x = Between(random, 0, 67);
    const int y = Between(random, 0, 2);
    const int length = Between(random, 1, 3);
    if (length == 1) canvas.DrawPixel(x, y, color);
    if (length == 2) canvas.DrawLine({{x, y}, color}, {{x + 1, y}, color});
    if (length == 3)
      canvas.DrawPrimitive({{x, y}, color}, {{x + 6, y}, color}, {{x, y + 1}, color});
    std::fill_n(&expected(x, y), length, pixel);
    if (random.Below(100) > 0) continue;
    ASSERT_TRUE(Same(canvas.Pixels(), expected)) << "draw " << i;
  }
  EXPECT_TRUE(Same(canvas.Pixels(), expected));
  EXPECT_TRUE(Same(canvas.Pixels(), expected));
}

TEST(Canvas, UsedAndCopiedCanvasesDrawLikeNewOnes) {
  const auto scatter = [](Canvas& canvas, int count) {
    Random random(count);
    const auto vertex = [&random](glm::dvec3 centre, float alpha) {
      return Vertex{glm::dvec2(centre + random.InCube(-3, 3)), {random.InCube(0, 1), alpha}};
    };
    for (int i = 0; i < count; ++i) {
      const glm::dvec3 centre = random.InCube(0, 100);
      const float alpha = i % 50 == 0 ? 0.5F : 1;
      const std::array v{vertex(centre, alpha), vertex(centre, alpha), vertex(centre, alpha)};
      canvas.DrawPrimitive(v[0], v[1], v[2], static_cast<Fill>(i % 3));
    }
  };
  Canvas used(100, 100);
  for (const int count : {20, 15000, 300}) {
    Canvas fresh(100, 100, kBlue);
    scatter(fresh, count);
    used.Clear(kBlue);
    scatter(used, count);
    Canvas copy = used;
    EXPECT_TRUE(Same(used.Pixels(), fresh.Pixels())) << count;
    EXPECT_TRUE(Same(copy.Pixels(), fresh.Pixels())) << count;
  }
}

// Pending draws are kept in groups of 16 and clusters of 128.
TEST(Canvas, AnyNumberOfPendingDrawsGivesThePictureOfOneAtATime) {
  Random random(5);
  Canvas together(150, 150);
  for (const int count : {300, 1, 129, 15, 128, 16, 127, 17}) {
    for (const Fill fill : {Fill::kSolid, Fill::kWireframe, Fill::kPoints}) {
      Canvas singly(150, 150);
      together.Clear();
      for (int i = 0; i < count; ++i) {
        const glm::dvec3 centre = random.InCube(0, 150);
        const auto vertex = [&] {
          return Vertex{glm::dvec2(centre + random.InCube(-4, 4)), {random.InCube(0, 1), 1}};
        };
        const std::array v{vertex(), vertex(), vertex()};
        together.DrawPrimitive(v[0], v[1], v[2], fill);
        singly.DrawPrimitive(v[0], v[1], v[2], fill);
        singly.Pixels();
      }
      EXPECT_TRUE(Same(together.Pixels(), singly.Pixels())) << count;
    }
  }
}

TEST(Canvas, BlendsWithoutGammaAndClearDropsPendingDraws) {
  Canvas canvas(2, 1, kBlue);
  canvas.DrawPixel(0, 0, {1, 0, 0, 0.25});
  EXPECT_LE(LevelsApart(canvas.Pixels()(0, 0), {0.25, 0, 0.75, 1}), 0.5);
  EXPECT_EQ(canvas.Pixels()(1, 0), kBluePixel);
  Cover(canvas, kRed);
  canvas.Clear(kGreen);
  EXPECT_TRUE(Same(canvas.Pixels(), Image(2, 1, kGreenPixel)));
}

TEST(Canvas, SkipsWhatIsOutsideOrNotFinite) {
  Canvas canvas(4, 2);
  for (const float bad : {kNan, kInfinity, -kInfinity}) {
    canvas.DrawPixel({{bad, 0}, kRed});
    canvas.DrawLine({{0, 0}, kRed}, {{1, bad}, kRed});
    canvas.DrawPrimitive({{0, 0}, kRed}, {{0, 2}, kRed}, {{bad, 1}, kRed});
  }
  for (const float x : {-0.001F, 4.F, 1e30F}) canvas.DrawPixel({{x, 0}, kRed});
  canvas.DrawLine({{-1e9, 1}, kRed}, {{1e9, 1}, kRed});
  EXPECT_EQ(SketchOf(canvas.Pixels()), Sketch({"....", "####"}));
}

TEST(Canvas, WorksAtTheSmallestAndLargestSides) {
  for (const glm::ivec2 size : {glm::ivec2(1), {kMaxImageSide, 1}, {1, kMaxImageSide}}) {
    Canvas canvas(size.x, size.y);
    Cover(canvas, kGreen);
    EXPECT_TRUE(Same(canvas.Pixels(), Image(size.x, size.y, kGreenPixel)));
    canvas.DrawLine({{0, 0}, kRed}, {size - 1, kRed});
    canvas.DrawPixel({size - 1, kBlue});
    Image expected(size.x, size.y, kRedPixel);
    expected.values().back() = kBluePixel;
    EXPECT_TRUE(Same(canvas.Pixels(), expected));
  }
  EXPECT_THROW(Canvas(0, 1), Error);
  EXPECT_THROW(Canvas(1, -1), Error);
  EXPECT_THROW(Canvas(kMaxImageSide + 1, 1), Error);
}

}  // namespace
}  // namespace rastrum
