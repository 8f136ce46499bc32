#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rastrum/rastrum.h"
#include "scene/draw_list.h"
#include "scene/point_spacing.h"
#include "scene/shapes.h"

namespace rastrum {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RenderOptions Small() { return {.width = 64, .height = 64}; }
Camera CameraAt(const glm::dvec3& eye) {
  return {.camera_to_world = Placed(eye), .vertical_fov_degrees = 90};
}
Rgba8 Middle(const Image& image) { return image(image.width() / 2, image.height() / 2); }

int CoveredPixels(const Image& image) {
  return static_cast<int>(std::count_if(image.values().begin(), image.values().end(),
                                        [](const Rgba8& pixel) { return pixel.a > 0; }));
}

Material Unlit(const Color& color, AlphaMode mode = AlphaMode::kOpaque) {
  return {.base_color = color, .alpha_mode = mode, .unlit = true};
}

TEST(DrawList, InstancesOpaqueObjectsAndPutsBlendedOnesLast) {
  const Mesh square = Square();
  const PreparedScene scene =
      Scene{.objects = {{square, Placed({0, 0, 1}), 1},
                        {square, Placed({0, 0, 0}), 0},
                        {square, Placed({0, 0, -1}), 1},
                        {square, Placed({0, 0, 2})},
                        {square, Placed({0, 0, 3}), 0}},
            .materials = {{.alpha_mode = AlphaMode::kMask, .double_sided = false},
                          {.alpha_mode = AlphaMode::kBlend}}};
  const DrawList list = BuildDrawList(scene.state(), CameraAt({0, 0, 9}), {});
  EXPECT_THAT(list.objects, ElementsAre(1, 4, 3, 0, 2));
  ASSERT_EQ(list.draws.size(), 3U);
  EXPECT_EQ(list.draws[0].state.cull, Cull::kBack);
  EXPECT_EQ(list.draws[0].state.alpha_cutoff, 0.5F);
  EXPECT_EQ(list.draws[1].state.cull, Cull::kNone);
  EXPECT_EQ(list.draws[2].state.blend, Blend::kSorted);
}

TEST(Render, BlendsBackToFrontInLinearLight) {
  const Scene scene{.objects = {{Square(), Placed({0, 0, 1}), 0}, {Square(), Placed({0, 0, 0}), 1}},
                    .materials = {Unlit({1, 0, 0, 0.25F}, AlphaMode::kBlend),
                                  Unlit({0, 1, 0, 0.6F}, AlphaMode::kBlend)}};
  RenderOptions options = Small();
  options.background = kBlue;
  const Rgba8 pixel = Middle(Render(scene, CameraAt({0, 0, 3}), options));
  // Linear 0.25, 0.45 and 0.3.
  EXPECT_NEAR(pixel.r, 137, 1);
  EXPECT_NEAR(pixel.g, 179, 1);
  EXPECT_NEAR(pixel.b, 149, 1);
}

TEST(Render, BlendsIntersectingSurfacesInEitherOrder) {
  const auto turned = [](double radians) { return glm::rotate(glm::dmat4(1), radians, {0, 1, 0}); };
  Scene scene{.objects = {{Square(), turned(0.6), 0}, {Square(), turned(-0.6), 1}},
              .materials = {Unlit({1, 0, 0, 0.5F}, AlphaMode::kBlend),
                            Unlit({0, 1, 0, 0.5F}, AlphaMode::kBlend)}};
  RenderOptions options = Small();
  options.background = kBlack;
  const Image image = Render(scene, CameraAt({0, 0, 3}), options);
  // Linear 0.5 of the closer one and 0.25 of the other.
  EXPECT_EQ(image(28, 30), (Rgba8{188, 137, 0, 255}));
  EXPECT_EQ(image(35, 30), (Rgba8{137, 188, 0, 255}));
  std::swap(scene.objects[0], scene.objects[1]);
  EXPECT_TRUE(Render(scene, CameraAt({0, 0, 3}), options) == image);
}

TEST(Render, AveragesEdgesInLinearLightWithoutAFringe) {
  // The square's left side runs down the middle of column 16.
  const Scene scene{.objects = {{Square(), Placed({1.0 / 32, 0, 0}), 0}},
                    .materials = {Unlit(kWhite)}};
  for (const auto& [samples, supersample] : {std::pair(4, 1), {8, 1}, {1, 2}, {4, 3}}) {
    RenderOptions options{
        .width = 64, .height = 64, .samples = samples, .supersample = supersample};
    const Rgba8 edge = Render(scene, CameraAt({0, 0, 2}), options)(16, 30);
    EXPECT_EQ(edge.r, 255);
    EXPECT_NEAR(edge.a, 127.5, 0.5);
    options.background = kBlack;
    EXPECT_NEAR(Render(scene, CameraAt({0, 0, 2}), options)(16, 30).r, 188, 1);
  }
}

TEST(Render, SupersamplesInPiecesWithoutSeams) {
  const Mesh wall({.positions = {{-400, -2, 0}, {400, -2, 0}, {400, 2, 0}, {-400, 2, 0}},
                   .colors = {kRed, kGreen, kGreen, kRed},
                   .indices = {0, 1, 2, 0, 2, 3}});
  const Scene scene{.objects = {{wall, glm::dmat4(1), 0}}, .materials = {Unlit(kWhite)}};
  Framebuffer fine{.color = Image(1, 1), .instance = Grid<int32_t>(1, 1)};
  Render(scene, CameraAt({0, 0, 1}), {.width = 2400, .height = 8, .supersample = 8}, fine);
  const Image plain = Render(scene, CameraAt({0, 0, 1}), {.width = 2400, .height = 8});
  for (int x = 0; x < plain.width(); ++x) ASSERT_NEAR(fine.color(x, 3).g, plain(x, 3).g, 1) << x;
  EXPECT_EQ(fine.instance(2399, 7), 1);
}

TEST(Render, ShowsWhatIsBehindGlass) {
  const Scene scene{.objects = {{Square(), Placed({0, 0, 1}), 0}, {Square(), glm::dmat4(1), 1}},
                    .materials = {{.roughness = 0, .transmission = 1}, Unlit(kRed)}};
  const Rgba8 pixel = Middle(Render(scene, CameraAt({0, 0, 3}), Small()));
  EXPECT_GT(pixel.r, 240);
  EXPECT_LT(pixel.g, 100);
}

TEST(Render, CastsAFloorShadowIntoTheAlpha) {
  const Scene scene{.objects = {{Box()}}};
  const Camera camera = FrameScene(scene, 1, {.zoom = 0.6});
  Framebuffer frame{.color = Image(1, 1), .instance = Grid<int32_t>(1, 1)};
  Render(scene, camera, {.width = 64, .height = 64, .shadows = true}, frame);
  const Image plain = Render(scene, camera, Small());
  EXPECT_GT(CoveredPixels(frame.color), CoveredPixels(plain) + 100);
  for (size_t i = 0; i < plain.values().size(); ++i) {
    if (plain.values()[i].a > 0) continue;
    ASSERT_EQ(frame.color.values()[i].r, 0);
    ASSERT_EQ(frame.instance.values()[i], 0);
  }
}

TEST(Render, FadesTheFloorShadowBeforeThePicturesEdges) {
  const Image image =
      Render(Scene{.objects = {{Box()}}}, {.width = 96, .height = 96, .shadows = true});
  for (int i = 0; i < 96; ++i) {
    for (const Rgba8 pixel : {image(i, 95), image(0, i), image(95, i)}) ASSERT_LE(pixel.a, 1) << i;
  }
}

TEST(Render, KeepsOcclusionInPlaceWhenSupersampling) {
  const Scene scene{.objects = {{Box()}, {Square(), Placed({0, 0, 2}, 4)}}};
  const auto darkening = [&](int supersample) {
    RenderOptions options{.width = 128, .height = 128, .supersample = supersample};
    const Image open = Render(scene, options);
    options.ambient_occlusion = true;
    const Image occluded = Render(scene, options);
    std::vector<int> levels(open.values().size());
    for (size_t i = 0; i < levels.size(); ++i)
      levels[i] = open.values()[i].g - occluded.values()[i].g;
    return levels;
  };
  const std::vector<int> plain = darkening(1);
  const auto darkest = std::max_element(plain.begin(), plain.end());
  EXPECT_GT(*darkest, 10);
  EXPECT_NEAR(darkening(2)[darkest - plain.begin()], *darkest, *darkest / 3.0);
}

TEST(Render, KeepsTheBackgroundsBytes) {
  for (int level = 0; level < 256; ++level) {
    const auto byte = static_cast<uint8_t>(level);
    const float value = static_cast<float>(level) / 255;
    const Image image =
        Render(Scene{}, {.width = 1, .height = 1, .background = {value, value, value, 1}});
    ASSERT_EQ(image(0, 0), (Rgba8{byte, byte, byte, 255}));
  }
}

TEST(Render, GivesTheSamePictureAtAnyScaleAndPlace) {
  const auto picture = [](double scale, const glm::dvec3& origin) {
    const Light lamp{.type = Light::Type::kPoint,
                     .intensity = static_cast<float>(4 * std::numbers::pi * scale * scale / 2),
                     .position = origin + glm::dvec3(0, 0, 2 * scale),
                     .range = static_cast<float>(64 * scale)};
    const Scene scene{.objects = {{Square(), Placed(origin, scale), 0}},
                      .materials = {{.roughness = 1}},
                      .lights = {lamp}};
    RenderOptions options = Small();
    options.lighting = LightSource::kScene;
    options.tone_map = ToneMap::kNone;
    return Render(scene, CameraAt(origin + glm::dvec3(0, 0, 2 * scale)), options);
  };
  const Image plain = picture(1, {0, 0, 0});
  EXPECT_EQ(CoveredPixels(plain), 32 * 32);
  // Half of white, of which the surface keeps 96% as diffuse and 1% as specular light.
  EXPECT_NEAR(Middle(plain).g, 185, 1);
  EXPECT_TRUE(picture(1, {5e8, -4e9, 3e10}) == plain);
  EXPECT_TRUE(picture(0x1p-50, {0, 0, 0}) == plain);
  EXPECT_TRUE(picture(0x1p50, {0, 0x1p70, 0}) == plain);
}

TEST(Render, FitsNearAndFarUnlessTheyAreGiven) {
  const Scene scene{.objects = {{Square(), Placed({0, 0, -0.05}, 0.01), 0},
                                {Square(), Placed({0, 0, -5000}, 9000), 1},
                                {Square(), Placed({0, 0, 5000}), 1}},
                    .materials = {Unlit(kRed), Unlit(kGreen)}};
  Camera camera = CameraAt({0, 0, 0});
  EXPECT_EQ(Middle(Render(scene, camera, Small())), (Rgba8{255, 0, 0, 255}));
  camera.near = 1;
  camera.far = INFINITY;
  EXPECT_EQ(Middle(Render(scene, camera, Small())), (Rgba8{0, 255, 0, 255}));
  camera.far = 4000;
  EXPECT_EQ(CoveredPixels(Render(scene, camera, Small())), 0);
}

TEST(Render, ShowsOnePointAndOneLine) {
  for (const Topology topology : {Topology::kPoints, Topology::kLines}) {
    const glm::vec3 end = topology == Topology::kPoints ? glm::vec3(7) : glm::vec3(7, 8, 7);
    const Scene scene{
        .objects = {{Mesh({.topology = topology, .positions = {glm::vec3(7), end}})}}};
    const Image image = Render(scene, {.width = 64, .height = 64, .samples = 1});
    EXPECT_NEAR(CoveredPixels(image), topology == Topology::kPoints ? 4 : 59, 1);
  }
}

TEST(Render, SaysWhyAPictureIsEmpty) {
  const auto warning = [](const Camera& camera, const Material& material = {},
                          const Mesh& mesh = Square()) {
    std::string heard;
    RenderOptions options = Small();
    options.background = kWhite;
    options.on_warning = [&heard](const std::string& message) { heard += message; };
    Render(Scene{.objects = {{mesh, glm::dmat4(1), 0}}, .materials = {material}}, camera, options);
    return heard;
  };
  const Camera front = CameraAt({0, 0, 3});
  Camera short_sighted = front;
  short_sighted.far = 2;
  const auto looking_from = [](const glm::dvec3& eye) {
    return FrameScene(Scene{}, 1, {.eye = eye});
  };
  EXPECT_EQ(warning(front), "");
  EXPECT_EQ(warning(CameraAt({0, 0, 0.1}), Unlit(kWhite)), "");
  EXPECT_THAT(warning(front, {}, Mesh()), HasSubstr("no primitive"));
  EXPECT_THAT(warning(CameraAt({0, 0, -3})), HasSubstr("behind the camera"));
  EXPECT_THAT(warning(short_sighted), HasSubstr("far plane"));
  EXPECT_THAT(warning(CameraAt({9, 0, 3})), HasSubstr("outside"));
  EXPECT_THAT(warning(looking_from({0, 0, -3}), {.double_sided = false}), HasSubstr("backs"));
  EXPECT_THAT(warning(front, Unlit(kTransparent, AlphaMode::kMask)), HasSubstr("transparent"));
  EXPECT_THAT(warning(looking_from({3, 0, 0})), HasSubstr("edge-on"));
}

TEST(Render, ReusesAFramebufferAndNumbersObjectsAsTheSceneDoes) {
  const Mesh square = Square();
  const Scene scene{
      .objects = {{square, Placed({-3, 0, 0})}, {Square()}, {square, Placed({3, 0, 0})}}};
  const PreparedScene prepared = Prepare(scene, Small());
  Framebuffer frame{.color = Image(1, 1), .instance = Grid<int32_t>(1, 1)};
  Render(prepared, CameraAt({1, 1, 2}), Small(), frame);
  const Rgba8* pixels = frame.color.Row(0);
  Render(prepared, CameraAt({0, 0, 4}), Small(), frame);
  EXPECT_EQ(frame.color.Row(0), pixels);
  EXPECT_TRUE(frame.color == Render(scene, CameraAt({0, 0, 4}), Small()));
  EXPECT_TRUE(frame.depth.empty());
  const int32_t* row = frame.instance.Row(32);
  EXPECT_THAT((std::vector{row[8], row[20], row[32], row[56]}), ElementsAre(1, 0, 2, 3));
}

TEST(Render, RefusesBadArguments) {
  const Scene scene{.objects = {{Square()}}};
  EXPECT_THROW(Render(Scene{.objects = {{Square(), glm::dmat4(1), 0}}}), Error);
  EXPECT_THROW(Render(scene, {.width = 0}), Error);
  EXPECT_THROW(Render(scene, Camera{.camera_to_world = glm::dmat4(0)}), Error);
  EXPECT_THROW(Render(scene, Camera{.near = 2, .far = 1}), Error);
}

TEST(PointSpacing, FindsThePitchOfAGrid) {
  for (const int side : {20, 64, 640}) {
    std::vector<glm::vec3> grid(side * side);
    for (int i = 0; i < side * side; ++i) grid[i] = glm::ivec3(i % side, 0, i / side) * 3;
    EXPECT_NEAR(PointSpacing(grid), 3, 0.4) << side;
  }
}

}  // namespace
}  // namespace rastrum
