// Which pixels are drawn, and at what depth.
#include <array>
#include <functional>
#include <glm/geometric.hpp>

#include "helpers.h"
#include "rastrum/reference.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

using Triangle = std::array<glm::vec4, 3>;

// Takes clip coordinates from the tangents, the only array with four free components.
Shader ClipSpaceShader() {
  return {{.varyings = 3, .moves_vertices = true, .varyings_are_color = true},
          [](const VertexInput& in) {
            return VertexOutput{in.tangent, {in.color.r, in.color.g, in.color.b}};
          },
          nullptr};
}

std::string Describe(const Triangle& triangle) {
  testing::Message text;
  for (const glm::vec4& p : triangle) {
    text << " (" << p.x << ", " << p.y << ", " << p.z << ", " << p.w << ")";
  }
  return text.GetString();
}

struct Family {
  const char* name;
  std::function<Triangle(Random&)> make;
  double depth_tolerance;
  int per_frame = 1;
  glm::ivec2 size{75, 67};
};

void PrintTo(const Family& family, std::ostream* out) { *out << family.name; }

// A corner within `reach` of (x, y) on the screen, between the near and far planes.
glm::vec4 Near(Random& random, glm::dvec2 centre, double reach) {
  const glm::dvec3 p = random.InCube(-1, 1);
  return glm::dvec4(centre + glm::dvec2(p) * reach, p.z * 0.95, 1) * random.Between(0.5, 4);
}

Triangle Around(Random& random, double spread, double reach) {
  const glm::dvec2 centre = random.InCube(-spread, spread);
  return {Near(random, centre, reach), Near(random, centre, reach), Near(random, centre, reach)};
}

Triangle Ordinary(Random& random) { return Around(random, 0.5, 1); }
Triangle Tiny(Random& random) { return Around(random, 1, 0.04); }
Triangle OffScreen(Random& random) { return Around(random, 2, 2); }
Triangle AtGuardBand(Random& random) { return Around(random, 0, 600); }

Triangle Sliver(Random& random) {
  const glm::vec4 a = Near(random, {0, 0}, 1.5);
  const glm::vec4 b = Near(random, {0, 0}, 1.5);
  const glm::vec4 between = glm::mix(a, b, random.Between(0, 1));
  return {a, b, Near(random, glm::vec2(between) / between.w, 0.003)};
}

// In a 64-pixel image, corners and many edges lie exactly on pixel centres.
Triangle OnCentres(Random& random) {
  const auto place = [&random] { return (Between(random, -4, 4) * 6 + 0.5) / 32; };
  Triangle triangle;
  for (glm::vec4& p : triangle) p = {place(), place(), random.Between(-0.9, 0.9), 1};
  return triangle;
}

Triangle Huge(Random& random) {
  Triangle triangle = Ordinary(random);
  for (size_t i = random.Below(3); i < 3; ++i) {
    triangle[i] = Near(random, {0, 0}, std::pow(10, random.Between(1, 30)));
  }
  return triangle;
}

Triangle ThroughNearAndFar(Random& random) {
  const glm::dmat4 view_to_clip = Perspective(70, 1, 0.5, 3);
  Triangle triangle;
  for (glm::vec4& p : triangle) {
    p = view_to_clip *
        glm::dvec4(random.InCube(-1, 1) * glm::dvec3(2, 2, 4) - glm::dvec3(0, 0, 1), 1);
  }
  return triangle;
}

Triangle SometimesNotFinite(Random& random) {
  Triangle triangle = Ordinary(random);
  glm::vec4& corner = triangle[random.Below(3)];
  float& value = corner[Between(random, 0, 3)];
  value = std::array{kNan, kInfinity, -kInfinity, value, 0.F}[random.Below(5)];
  return triangle;
}

class RandomTriangles : public testing::TestWithParam<Family> {};

void CheckAgainstReference(const std::vector<Triangle>& triangles, const Family& family,
                           int& covered) {
  reference::Frame expected(family.size.x, family.size.y);
  MeshData data;
  for (int id = 0; const Triangle& t : triangles) {
    reference::DrawTriangle({{{t[0], kRed}, {t[1], kGreen}, {t[2], kBlue}}}, id++, expected);
    data.colors.insert(data.colors.end(), {kRed, kGreen, kBlue});
    data.tangents.insert(data.tangents.end(), t.begin(), t.end());
  }
  data.positions.resize(data.tangents.size());
  const Framebuffer actual = Drawn({{Mesh(data), ClipSpaceShader()}}, family.size.x, family.size.y);

  const int32_t* drawn_ids = actual.primitive.Row(0);
  for (size_t i = 0; const int32_t id : expected.triangle.values()) {
    const size_t pixel = i++;
    if (id < 0 && drawn_ids[pixel] < 0) continue;
    const auto culprit = [&] {
      return "pixel " + std::to_string(pixel) + " of the triangle" +
             Describe(triangles.at(std::max(id, drawn_ids[pixel])));
    };
    ASSERT_EQ(drawn_ids[pixel], id) << culprit();
    ASSERT_NEAR(actual.depth.Row(0)[pixel], expected.depth.Row(0)[pixel], family.depth_tolerance)
        << culprit();
    ASSERT_LE(LevelsApart(actual.color.Row(0)[pixel], expected.color.Row(0)[pixel]),
              0.51 + 1000 * family.depth_tolerance)
        << culprit();
    ++covered;
  }
}

TEST_P(RandomTriangles, EqualTheReference) {
  const Family& family = GetParam();
  Random random(3);
  int covered = 0;
  for (int frame = 0; frame < 750'000 / (family.size.x * family.size.y); ++frame) {
    std::vector<Triangle> triangles(family.per_frame);
    for (Triangle& triangle : triangles) triangle = family.make(random);
    ASSERT_NO_FATAL_FAILURE(CheckAgainstReference(triangles, family, covered)) << "frame " << frame;
  }
  EXPECT_GT(covered, 1000);
}

// Depth is a float plane that starts at the corner of a tile, so its error grows with its slope.
// That is steepest on slivers, which can span the range of depths in a hundredth of a pixel.
INSTANTIATE_TEST_SUITE_P(
    Coverage, RandomTriangles,
    testing::Values(Family{"Ordinary", Ordinary, 2e-5}, Family{"Tiny", Tiny, 5e-4, 20},
                    Family{"Slivers", Sliver, 5e-3, 20},
                    Family{"SliversOverManyTiles", Sliver, 5e-3, 20, {330, 270}},
                    Family{"OnCentres", OnCentres, 5e-6, 1, {64, 64}},
                    Family{"OffScreen", OffScreen, 2e-5}, Family{"AtGuardBand", AtGuardBand, 1e-6},
                    Family{"Huge", Huge, 1e-5},
                    Family{"ThroughNearAndFar", ThroughNearAndFar, 2e-4},
                    Family{"NotFinite", SometimesNotFinite, 2e-5},
                    Family{"Widest", OffScreen, 1e-6, 1, {kMaxImageSide, 2}},
                    Family{"Tallest", OffScreen, 1e-6, 1, {2, kMaxImageSide}}),
    testing::PrintToStringParamName());

// Of a mesh that is large enough to be sorted, culled and hidden cluster by cluster. Its triangles
// lie flat on a few depths, so that most pixels have a tie, which the first triangle must win.
TEST(Coverage, ScatteredMeshEqualsTheReference) {
  constexpr int kSide = 256;
  Random random(4);
  MeshData data;
  reference::Frame expected(kSide, kSide);
  for (int i = 0; i < 30000; ++i) {
    const glm::dvec3 centre = random.InCube(-1.1, 1.1);
    const double z = Between(random, -2, 2) / 4.0;
    std::array<reference::Vertex, 3> corners{};
    for (reference::Vertex& corner : corners) {
      const glm::dvec2 p = centre + random.InCube(-1, 1) * (i % 3000 == 2999 ? 1.5 : 0.05);
      corner.clip_position = {p, z, 1};
      data.positions.emplace_back(p, z);
    }
    reference::DrawTriangle(corners, i, expected);
  }
  EXPECT_TRUE(Same(Drawn({{Mesh(data)}}, kSide, kSide).primitive, expected.triangle));
}

// A square from -1 to 1 in x and y. Cells stay convex, and their diagonals go either way.
MeshData JitteredGrid(Random& random, int cells) {
  MeshData data;
  for (int y = 0; y <= cells; ++y) {
    for (int x = 0; x <= cells; ++x) {
      const glm::dvec2 jitter = random.InCube(-0.24, 0.24);
      data.positions.emplace_back((glm::dvec2(x, y) + jitter) * (2.0 / cells) - 1.0, 0);
      if (x == cells || y == cells) continue;
      const auto first = static_cast<uint32_t>(y * (cells + 1) + x);
      const std::array ring{first, first + 1, first + cells + 2, first + cells + 1};
      const size_t start = random.Below(2);
      for (const size_t i : {0, 1, 2, 0, 2, 3}) data.indices.push_back(ring[(start + i) % 4]);
    }
  }
  data.colors.assign(data.positions.size(), {0.4, 0.4, 0.4, 1});
  return data;
}

// Each sample adds 0.4 for every triangle that covers it.
TEST(Coverage, JitteredMeshesCoverEverySampleOnce) {
  constexpr int kWidth = 150;
  constexpr int kHeight = 131;
  struct Case {
    const char* name;
    View view;
    double scale;
    int cells;
  };
  // The slanted view sees only the floor, which goes on through the near plane and behind the eye.
  const View slanted{LookAt({0.1, -0.2, 1}, {0.3, 1, 0}, {0, 0, 1}), Perspective(60, 1, 0.2, 1e3)};
  Random random(5);
  for (const Case& c :
       {Case{"large", {}, 1.5, 5}, Case{"small", {}, 1.1, 40}, Case{"under a pixel", {}, 1.1, 200},
        Case{"past the guard band", {}, 1e3, 2}, Case{"large, clipped", slanted, 20, 4},
        Case{"small, clipped", slanted, 12, 60}}) {
    const Draw draw{.mesh = Mesh(JitteredGrid(random, c.cells)),
                    .view = c.view,
                    .state = {.depth_test = DepthTest::kAlways, .blend = Blend::kAdd},
                    .instances = {glm::dmat4(glm::dmat3(c.scale))}};
    for (const int samples : {1, 4, 8}) {
      for (const DrawState& state : {draw.state, DrawState{}}) {
        Draw variant = draw;
        variant.state = state;
        const FrameSettings settings{kBlack, Encoding::kLinear, samples};
        EXPECT_TRUE(Same(Drawn({variant}, kWidth, kHeight, settings).color,
                         Image(kWidth, kHeight, {102, 102, 102, 255})))
            << c.name << ", " << samples << " samples";
      }
    }
  }
}

// A blended draw takes its primitives in turn, so nothing of it is sorted or skipped as hidden.
TEST(Coverage, SkippingWhatIsHiddenChangesNoDepth) {
  Random random(7);
  MeshData sheet = JitteredGrid(random, 24);
  for (glm::vec3& p : sheet.positions) p.z = 0.3F * p.x * p.y;
  for (const Fill fill : {Fill::kSolid, Fill::kWireframe, Fill::kPoints}) {
    Draw draw{.mesh = Mesh(sheet),
              .view = {LookAt({0, 0, 3}, {0, 0, 0}), Perspective(60, 1.5, 1.5, 9)},
              .state = {.fill = fill, .point_size = 7, .line_width = 4},
              .instances = std::vector<glm::dmat4>(60)};
    for (glm::dmat4& to_world : draw.instances) {
      const double scale = random.Between(0.1, 1.5);
      to_world = LookAt({0, 0, 0}, random.InCube(-1, 1)) * glm::dmat4(glm::dmat3(scale));
      to_world[3] = {random.InCube(-2, 2), 1};
    }
    for (const int samples : {1, 4}) {
      Draw in_turn = draw;
      in_turn.state.blend = Blend::kOver;
      EXPECT_TRUE(Same(Drawn({draw}, 200, 135, {.samples = samples}).depth,
                       Drawn({in_turn}, 200, 135).depth));
    }
  }
}

// The near plane cuts a floor along row 40 of the picture, and the far plane along row 10.
TEST(Coverage, ClipPlanesCutAMeshAlongOneLine) {
  Random random(6);
  glm::dmat4 floor(glm::dmat3(1.5));
  floor[1].z = 1.5 * 50 / 30;
  const Draw draw{.mesh = Mesh(JitteredGrid(random, 23)),
                  .state = {.depth_test = DepthTest::kAlways, .blend = Blend::kAdd},
                  .instances = {floor}};
  Image expected(70, 50, {0, 0, 0, 255});
  std::fill(expected.Row(10), expected.Row(40), Rgba8{102, 102, 102, 255});
  for (const int samples : {1, 4, 8}) {
    EXPECT_TRUE(Same(Drawn({draw}, 70, 50, {kBlack, Encoding::kLinear, samples}).color, expected));
  }
}

Sketch SketchOf(const MeshData& data, const DrawState& state = {}) {
  return SketchOf(
      Drawn({{.mesh = Mesh(data), .view = PixelView(6, 5), .state = state}}, 6, 5).color);
}

TEST(Coverage, PointsAreSquares) {
  const MeshData points{Topology::kPoints, {{1.5, 1.5, 0.5}, {5, 4, 0.5}, {3, 3, 2}}};
  EXPECT_EQ(SketchOf(points), Sketch({"......", ".#....", "......", "......", ".....#"}));
  EXPECT_EQ(SketchOf(points, {.point_size = 2}),
            Sketch({"......", ".##...", ".##...", "....##", "....##"}));
  EXPECT_EQ(SketchOf(points, {.point_size = 3}),
            Sketch({"###...", "###...", "###...", "....##", "....##"}));
  EXPECT_EQ(SketchOf({Topology::kPoints, {{-510, -509, 0.5}}}, {.point_size = kMaxPointSize}),
            Sketch({"##....", "##....", "##....", "......", "......"}));
}

TEST(Coverage, WideLinesCoverTheirWidthInEachColumnOrRow) {
  EXPECT_EQ(SketchOf({Topology::kLines, {{0.5, 1.5, 0.5}, {3.5, 2.5, 0.5}}}, {.line_width = 3}),
            Sketch({"##....", "####..", "####..", "..##..", "......"}));
  EXPECT_EQ(SketchOf({Topology::kLines, {{3, 3.5, 0.5}, {3, 1.5, 0.5}}}, {.line_width = 2}),
            Sketch({"......", "..##..", "..##..", "..##..", "......"}));
}

TEST(Coverage, LinesAreCutAtTheNearAndFarPlanes) {
  EXPECT_EQ(SketchOf({Topology::kLines, {{0, 0.5, -0.25}, {6, 0.5, 1.25}}})[0], ".####.");
}

TEST(Coverage, TopologiesJoinTheirVertices) {
  MeshData data{Topology::kLines,
                {{0.5, 0.5, 0.5}, {0.5, 4.5, 0.5}, {4.5, 4.5, 0.5}, {4.5, 0.5, 0.5}}};
  EXPECT_EQ(SketchOf(data), Sketch(5, "#...#."));
  data.topology = Topology::kLineStrip;
  EXPECT_EQ(SketchOf(data), Sketch({"#...#.", "#...#.", "#...#.", "#...#.", "#####."}));
  data.topology = Topology::kLineLoop;
  EXPECT_EQ(SketchOf(data), Sketch({"#####.", "#...#.", "#...#.", "#...#.", "#####."}));

  const Sketch square{"####..", "####..", "####..", "####..", "......"};
  data.topology = Topology::kTriangleFan;
  EXPECT_EQ(SketchOf(data, {.cull = Cull::kBack}), square);
  data.topology = Topology::kTriangleStrip;
  data.indices = {0, 1, 3, 2};
  EXPECT_EQ(SketchOf(data, {.cull = Cull::kBack}), square);
  EXPECT_EQ(SketchOf(data, {.cull = Cull::kFront}), Sketch(5, "......"));
  EXPECT_EQ(SketchOf(data, {.cull = Cull::kFront, .fill = Fill::kWireframe}),
            Sketch({"#####.", "#..##.", "#.#.#.", "##..#.", "#####."}));
  EXPECT_EQ(SketchOf(data, {.cull = Cull::kFront, .fill = Fill::kPoints}),
            Sketch({"#...#.", "......", "......", "......", "#...#."}));
}

TEST(Coverage, ViewportPlacesAndCutsThePicture) {
  // The upper right quarter of clip space, and far beyond.
  const Mesh quarter({.positions = {{0, 0, 0}, {99, 0, 0}, {0, 99, 0}}});
  const auto sketch = [&](const DrawState& state) {
    return SketchOf(Drawn({{.mesh = quarter, .state = state}}, 6, 4).color);
  };
  EXPECT_EQ(sketch({}), Sketch({"...###", "...###", "......", "......"}));
  EXPECT_EQ(sketch({.viewport = Rect{1, 1, 4, 2}}),
            Sketch({"......", "...##.", "......", "......"}));
  EXPECT_EQ(sketch({.viewport = Rect{-6, -2, 14, 10}, .scissor = Rect{0, 1, 5, 99}}),
            Sketch({"......", ".####.", ".####.", "......"}));
  constexpr int kMost = std::numeric_limits<int>::max();
  EXPECT_EQ(sketch({.scissor = Rect{4, 1, kMost, kMost}})[1], "....##");
  for (const Rect& nothing : {Rect{4, 1, 0, 0}, Rect{5, 1, -2, -2}, Rect{kMost, 0, kMost, 4}}) {
    EXPECT_EQ(sketch({.viewport = nothing}), Sketch(4, "......"));
    EXPECT_EQ(sketch({.scissor = nothing}), Sketch(4, "......"));
  }
}

}  // namespace
}  // namespace rastrum
