#include "rastrum/explain.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <random>

#include "rastrum/error.h"
#include "rastrum/shading_mode.h"
#include "rastrum/threads.h"
#include "scene/diagram.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

// At the origin. A point at distance d spans 32 / d pixels a unit.
const Camera kCamera{.vertical_fov_degrees = 90, .near = 1, .far = 10};

RenderOptions Options(int samples = 1, const char* mode = "pbr") {
  RenderOptions options{.width = 64, .height = 64, .samples = samples};
  ShadingMode::Named(mode).ApplyTo(options);
  return options;
}

template <int kLength, class T>
void ExpectNear(const glm::vec<kLength, T>& actual, const glm::vec<kLength, double>& expected,
                double tolerance) {
  for (int i = 0; i < kLength; ++i) EXPECT_NEAR(actual[i], expected[i], tolerance) << i;
}

// Where the ray through a pixel's centre meets the triangle's plane.
glm::dvec3 RayWeights(const ExplainedFragment& fragment, int x, int y) {
  const glm::dvec3 ray((x + 0.5) / 32 - 1, 1 - (y + 0.5) / 32, -1);
  glm::dvec3 volumes;
  for (int i = 0; i < 3; ++i) {
    volumes[i] = glm::dot(ray, glm::cross(fragment.vertices[(i + 1) % 3].world,
                                          fragment.vertices[(i + 2) % 3].world));
  }
  return volumes / (volumes.x + volumes.y + volumes.z);
}

TEST(ExplainPixel, FollowsATriangleThroughEverySpace) {
  const Mesh mesh(
      {.positions = {{-1, -1, 1}, {2, -2, -1}, {0, 4, -5}}, .uv0 = {{0, 0}, {1, 0}, {0, 1}}});
  const Scene scene{.objects = {{mesh, Placed({0, 0, -3}), 0, "sail"}},
                    .materials = {{.name = "cloth", .base_color = kRed, .unlit = true}}};
  const PixelExplanation why = ExplainPixel(scene, kCamera, 30, 40, Options());
  ASSERT_EQ(why.fragments.size(), 1);
  const ExplainedFragment& fragment = why.fragments[0];
  EXPECT_EQ(fragment.outcome, Outcome::kVisible);
  EXPECT_EQ(fragment.object_name + fragment.material_name, "sailcloth");
  EXPECT_FALSE(fragment.clipped);
  EXPECT_EQ(fragment.color, (Rgba8{255, 0, 0, 255}));

  const ExplainedVertex& vertex = fragment.vertices[1];
  ExpectNear(vertex.object, {2, -2, -1}, 0);
  ExpectNear(vertex.world, {2, -2, -4}, 0);
  ExpectNear(vertex.view, {2, -2, -4}, 1e-12);
  ExpectNear(vertex.clip, {2, -2, 24.0 / 9, 4}, 1e-5);
  ExpectNear(vertex.ndc, {0.5, -0.5, 6.0 / 9}, 1e-5);
  ExpectNear(vertex.screen, {48, 48, 1.0 / 6}, 1e-6);

  // The corners are at (16, 48), (48, 48) and (32, 16).
  ExpectNear(fragment.edges.value_or(glm::dvec3()), {440, 344, 240}, 0);
  ExpectNear(fragment.screen_barycentric, glm::dvec3(440, 344, 240) / 1024.0, 1e-6);
  const glm::dvec3 weights = RayWeights(fragment, 30, 40);
  ExpectNear(fragment.barycentric, weights, 1e-5);
  ExpectNear(fragment.uv.value_or(glm::vec2()), {weights.y, weights.z}, 1e-5);
  EXPECT_NEAR(fragment.distance, glm::dot(weights, {2, 4, 8}), 1e-4);
}

TEST(ExplainPixel, WeighsTheOriginalCornersOfAClippedTriangle) {
  const Scene scene{.objects = {{Mesh({.positions = {{-4, -1, -6}, {0, -1, 3}, {4, -1, -6}}})}}};
  const PixelExplanation why = ExplainPixel(scene, kCamera, 35, 50, Options(4));
  ASSERT_EQ(why.fragments.size(), 1);
  EXPECT_TRUE(why.fragments[0].clipped);
  EXPECT_NEAR(why.fragments[0].vertices[1].clip.w, -3, 1e-5);
  ExpectNear(why.fragments[0].barycentric, RayWeights(why.fragments[0], 35, 50), 1e-3);
}

// Squares from front to back, each of which meets another fate.
Scene Stack() {
  const glm::dmat4 turned = glm::scale(Placed({0, 0, -2}), {-1, 1, -1});
  return {.objects = {{Square(), Placed({0, 0, -0.5})},
                      {Square(), turned, 0},
                      {Square(), Placed({0, 0, -3}), 1},
                      {Square(), Placed({0, 0, -4}), 2},
                      {Square(), Placed({0, 0, -5})},
                      {Square(), Placed({0, 0, -6}), 2},
                      {Square(), Placed({0, 0, -7})},
                      {Square(), Placed({0, 0, -11})}},
          .materials = {{.double_sided = false},
                        {.base_color = {1, 1, 1, 0.2F}, .alpha_mode = AlphaMode::kMask},
                        {.base_color = {1, 0, 0, 0.5F}, .alpha_mode = AlphaMode::kBlend}}};
}

TEST(ExplainPixel, TellsWhatBecameOfEachFragment) {
  std::string outcomes;
  for (const auto& fragment : ExplainPixel(Stack(), kCamera, 33, 32, Options(4)).fragments) {
    outcomes += std::to_string(fragment.object) + std::string(OutcomeName(fragment.outcome)) + " ";
  }
  EXPECT_EQ(outcomes,
            "0clipped 1back_face 2alpha_discarded 3blended 4visible 5hidden 6hidden 7clipped ");
  EXPECT_EQ(ExplainPixel(Stack(), kCamera, 45, 32, Options()).summary,
            "It shows the background: all that covers it is culled for facing away or beyond the "
            "near or far plane.");
  EXPECT_THROW(ExplainPixel(Stack(), kCamera, 64, 0, Options()), Error);
  EXPECT_THROW(ExplainPixel(Stack(), kCamera, 0, -1, Options()), Error);
}

// Triangles, lines and points of all sizes and materials, some mirrored and some behind the eye.
Scene Jumble() {
  std::mt19937 random(7);
  const auto between = [&random](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 4096) / 4096;
  };
  Image noise(32, 32);
  for (Rgba8& texel : noise.values()) texel = std::bit_cast<Rgba8>(static_cast<uint32_t>(random()));
  const TextureMap map{Texture(noise)};
  Scene scene{.materials = {{.double_sided = false},
                            {.base_color_map = map, .alpha_mode = AlphaMode::kMask},
                            {.base_color_map = map, .alpha_mode = AlphaMode::kBlend},
                            {.unlit = true}}};
  for (size_t object = 0; object < 6; ++object) {
    MeshData data{.topology = object < 4    ? Topology::kTriangles
                              : object == 4 ? Topology::kLines
                                            : Topology::kPoints};
    for (int primitive = 0; primitive < 150; ++primitive) {
      const glm::vec3 centre{between(-6, 6), between(-6, 6), between(-11, -1)};
      const float size = primitive % 30 == 0 ? 4 : 0.7F;
      for (int corner = 0; corner < 3; ++corner) {
        data.positions.push_back(centre +
                                 size * glm::vec3{between(-1, 1), between(-1, 1), between(-1, 1)});
        data.colors.push_back({between(0, 1), between(0, 1), between(0, 1), 1});
        data.uv0.push_back({between(0, 1), between(0, 1)});
      }
    }
    const Mesh mesh(data);
    scene.objects.push_back({mesh, glm::dmat4(1), object % 4});
    scene.objects.push_back({mesh, glm::scale(glm::dmat4(1), {-1, 1, 1}), object % 4});
  }
  return scene;
}

// What the fragments add up to over black, in linear light.
glm::vec3 Composite(const PixelExplanation& why) {
  glm::vec3 sum(0);
  for (int sample = 0; sample < static_cast<int>(why.samples.size()); ++sample) {
    glm::vec3 color(0);
    for (const bool blended : {false, true}) {
      for (auto each = why.fragments.rbegin(); each != why.fragments.rend(); ++each) {
        if ((each->outcome == Outcome::kBlended) != blended) continue;
        if (std::ranges::count(each->shown_samples, sample) == 0) continue;
        const Color shaded = glm::clamp(each->shaded, 0.F, 1.F);
        color = glm::mix(color, glm::vec3(shaded), blended ? shaded.a : 1);
      }
    }
    sum += color;
  }
  return sum / static_cast<float>(why.samples.size());
}

TEST(ExplainPixel, AgreesWithRender) {
  const PreparedScene scene = Jumble();
  std::map<Outcome, int> seen;
  for (const int samples : {1, 4, 8}) {
    RenderOptions options{.width = 90, .height = 70, .background = kBlack, .samples = samples};
    Framebuffer frame{Image(1, 1), {1, 1}, {1, 1}, {1, 1}};
    Render(scene, kCamera, options, frame);
    for (int i = samples; i < options.width * options.height; i += 41) {
      const int x = i % options.width;
      const int y = i / options.width;
      SCOPED_TRACE(testing::Message() << x << "," << y << " with " << samples);
      const PixelExplanation why = ExplainPixel(scene, kCamera, x, y, options);
      ASSERT_EQ(why.color, frame.color(x, y));

      std::vector<std::tuple<int, int, float>> visible;
      int blended = 0;
      for (const ExplainedFragment& fragment : why.fragments) {
        ++seen[fragment.outcome];
        blended += fragment.outcome == Outcome::kBlended ? 1 : 0;
        if (fragment.outcome != Outcome::kVisible) continue;
        visible.emplace_back(fragment.object + 1, fragment.primitive, fragment.depth);
      }
      const std::tuple drawn(frame.instance(x, y), frame.primitive(x, y), frame.depth(x, y));
      ASSERT_EQ(visible, std::vector(frame.instance(x, y) == 0 ? 0 : 1, drawn));

      // Samples sort their blended fragments by their own depths, which are not reported.
      if (samples > 1 && blended > 1) continue;
      const glm::dvec3 light(SrgbByteToLinear(why.color.r), SrgbByteToLinear(why.color.g),
                             SrgbByteToLinear(why.color.b));
      ExpectNear(Composite(why), light, 0.006);
    }
  }
  EXPECT_EQ(seen.size(), 7);
}

// Sixteen pixels across.
Scene TexturedSquare(int texels) {
  MeshData square = Square().data();
  square.uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  return {.objects = {{Mesh(square), Placed({0, 0, -4}), 0}},
          .materials = {{.base_color_map = {Texture(Image(texels, texels))}}}};
}

TEST(ExplainPixel, GivesTheMipLevel) {
  for (const auto& [texels, level] : {std::pair(8, 0), {32, 1}, {128, 3}}) {
    const Scene scene = TexturedSquare(texels);
    const PixelExplanation why = ExplainPixel(scene, kCamera, 30, 30, Options());
    EXPECT_NEAR(why.fragments.at(0).mip_level.value_or(-1), level, 0.01);
    EXPECT_EQ(Render(scene, kCamera, Options(1, "mip-levels"))(30, 30), kDiagramScale[level]);
  }
}

TEST(ExplainPixel, AnisotropyLowersTheMipLevel) {
  Scene scene = TexturedSquare(32);
  scene.objects[0].object_to_world[1][1] = 0.25;
  RenderOptions options = Options(1, "mip-levels");
  for (const auto& [anisotropy, level] : {std::pair(1, 3), {2, 2}, {16, 1}}) {
    options.anisotropy = anisotropy;
    const PixelExplanation why = ExplainPixel(scene, kCamera, 30, 31, options);
    EXPECT_NEAR(why.fragments.at(0).mip_level.value_or(-1), level, 0.01);
    EXPECT_EQ(why.color, kDiagramScale[level]);
  }
}

TEST(MeasureFrame, CountsWhatEachStageLetsThrough) {
  Scene scene = Stack();
  scene.objects.push_back({Square(), Placed({50, 0, -2})});
  scene.objects.push_back({Square(), Placed({0, 0, -2}, 0.001)});
  const FrameStatistics statistics = MeasureFrame(scene, kCamera, Options());
  std::string counts;
  for (const StageStatistics& stage : statistics.stages) {
    counts += std::to_string(stage.primitives_in) + " " + stage.name + " ";
    EXPECT_GT(stage.seconds, 0) << stage.name;
  }
  // The far square and the one aside go first, then the near one, then the turned and the tiny.
  EXPECT_EQ(counts, "20 cull 16 vertex 16 clip 14 assemble 10 bin 10 rasterize 6 shade 6 resolve ");
  EXPECT_EQ(statistics.stages[3].note, "2 face away, 2 hold no sample of the picture");
}

TEST(Diagram, ShowsWhatTheStagesFound) {
  const auto at = [](const Scene& scene, const char* mode, int x, int y) {
    return Render(scene, kCamera, Options(4, mode))(x, y);
  };
  EXPECT_EQ(at(Stack(), "overdraw", 33, 32), kDiagramScale[4]);
  EXPECT_EQ(at(Stack(), "overdraw", 41, 32), kDiagramScale[0]);
  EXPECT_EQ(at(Stack(), "tile-load", 33, 32), kDiagramScale[1]);
  EXPECT_EQ(at(Stack(), "normals", 33, 32).b, 255);
  EXPECT_EQ(at(Stack(), "mip-levels", 33, 32), kKeptColor);
  EXPECT_EQ(at(Stack(), "culling", 36, 32), kKeptColor);
  EXPECT_GT(at(Stack(), "culling", 45, 32).r, at(Stack(), "culling", 45, 32).g + 50);
  EXPECT_NE(at(Stack(), "triangle-ids", 30, 30), at(Stack(), "triangle-ids", 34, 34));
  EXPECT_EQ(at(Stack(), "triangle-ids", 30, 30), at(Stack(), "triangle-ids", 28, 31));

  const Scene floor{.objects = {{Mesh({.positions = {{-4, -1, -6}, {0, -1, 3}, {4, -1, -6}}})}}};
  EXPECT_EQ(at(floor, "culling", 35, 50), kClippedColor);
  EXPECT_EQ(at(floor, "normals", 35, 50).g, 255);
  EXPECT_GT(at(floor, "depth", 32, 60).r, at(floor, "depth", 32, 40).r + 100);
}

TEST(Diagram, BarycentricsAreThoseOfThePixel) {
  const Scene scene{.objects = {{Mesh({.positions = {{-1, -1, -2}, {2, -2, -4}, {0, 4, -8}}})}}};
  const Rgba8 shown = Render(scene, kCamera, Options(4, "barycentric"))(30, 40);
  ExpectNear(ExplainPixel(scene, kCamera, 30, 40, Options()).fragments.at(0).barycentric,
             glm::dvec3(shown.r, shown.g, shown.b) / 255.0, 0.003);
}

TEST(Diagram, IsTheSameOnAnyThreadsAndInstructionSet) {
  const PreparedScene scene = Jumble();
  for (const ShadingMode& mode : ShadingMode::All()) {
    RenderOptions options{.width = 150, .height = 100, .background = kBlue};
    mode.ApplyTo(options);
    const Image first = Render(scene, kCamera, options);
    EXPECT_EQ(Render(Scene{}, kCamera, options), Image(150, 100, {0, 0, 255, 255})) << mode.name;
    for (const Isa isa : SupportedIsas()) {
      const ThreadLimit threads(isa == SupportedIsas().back() ? 5 : 1);
      options.isa = isa;
      EXPECT_TRUE(Render(scene, kCamera, options) == first) << mode.name;
    }
  }
}

}  // namespace
}  // namespace rastrum
