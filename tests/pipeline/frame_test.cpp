// Whole frames: draw state, order, repeatability and errors.
#include <array>
#include <cfenv>
#include <optional>
#include <thread>
#include <utility>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "core/mesh_state.h"
#include "helpers.h"
#include "probes.h"
#include "rastrum/error.h"
#include "rastrum/surface_shader.h"
#include "rastrum/threads.h"
#include "rastrum/transform.h"
#include "sequential_model.h"

namespace rastrum {
namespace {

struct Heap {
  int triangles;
  int reach;  // of most triangles, in sixteenths of a pixel
};

// Clumps of triangles on five depths, so that ties are common, under a random state.
Draw RandomDraw(Random& random, int width, int height, Heap heap) {
  Draw draw{.mesh = Mesh(), .view = PixelView(width, height)};
  DrawState& state = draw.state;
  if (random.Below(3) > 0) {
    if (random.Below(2) == 0) state.depth_test = static_cast<DepthTest>(random.Below(8));
    state.depth_write = random.Below(3) > 0;
    if (random.Below(2) == 0) state.blend = static_cast<Blend>(Between(random, 1, 4));
  }
  if (random.Below(4) == 0) state.alpha_cutoff = 0.6F;
  if (random.Below(4) == 0) state.cull = static_cast<Cull>(Between(random, 1, 2));
  if (random.Below(4) == 0) {
    state.scissor = Rect{Between(random, 0, width / 2), Between(random, 0, height / 2),
                         Between(random, 1, width), Between(random, 1, height)};
  }
  const bool lambda = random.Below(4) == 0;
  if (lambda) draw.shader = LambdaColorShader();
  const bool keeps_alpha = lambda || state.alpha_cutoff || state.blend != Blend::kOff;

  MeshData data;
  glm::ivec2 clump(0);
  for (int i = 0; i < heap.triangles; ++i) {
    if (i % 150 == 0) clump = {Between(random, 0, 16 * width), Between(random, 0, 16 * height)};
    const auto offset = [&random](int reach) {
      return glm::ivec2{Between(random, -reach, reach), Between(random, -reach, reach)};
    };
    const glm::ivec2 centre = clump + offset(5 * heap.reach);
    const int reach = random.Below(size_t{2} * heap.triangles) == 0 ? 4000 : heap.reach;
    const double depth = Between(random, 1, 5) / 8.0;
    const Color color{random.InCube(0, 1), keeps_alpha ? Between(random, 1, 4) / 4.0 : 1};
    for (int k = 0; k < 3; ++k) {
      data.positions.emplace_back(glm::dvec2(centre + offset(reach)) / 16.0, depth);
      data.colors.push_back(color);
    }
  }
  draw.mesh = Mesh(std::move(data));

  draw.instances.resize(random.Below(3) == 0 ? random.Below(3) : 1);
  for (glm::dmat4& to_world : draw.instances) {
    to_world = Translation({Between(random, -5, 5), Between(random, -5, 5), 0});
    if (random.Below(3) > 0) continue;
    to_world[0].x = -1;
    to_world[3].x += width;
  }
  return draw;
}

void CheckAgainstModel(const std::vector<Draw>& draws, int width, int height,
                       const FrameSettings& settings) {
  SequentialModel model(width, height, settings);
  for (const Draw& draw : draws) model.Add(draw);
  const Framebuffer all = Drawn(draws, width, height, settings);
  model.Check(all);

  Framebuffer color_only{.color = Image(width, height)};
  DrawFrame(draws, color_only, settings);
  EXPECT_TRUE(Same(color_only.color, all.color));
  Framebuffer depth_only{.depth = Grid<float>(width, height)};
  DrawFrame(draws, depth_only, settings);
  EXPECT_TRUE(Same(depth_only.depth, all.depth));
}

class Samples : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Frame, Samples, testing::Values(1, 4, 8));

TEST_P(Samples, RandomDrawsTakeTheirTurns) {
  Random random(GetParam());
  for (int frame = 0; frame < 36 / GetParam() && !HasFailure(); ++frame) {
    SCOPED_TRACE("frame " + std::to_string(frame));
    const int width = Between(random, 1, 200);
    const int height = Between(random, 1, 90);
    std::vector<Draw> draws;
    for (int i = 0; i < 12; ++i) {
      const Heap heap = std::array{Heap{2, 200}, Heap{40, 120}, Heap{500, 50}}[random.Below(3)];
      draws.push_back(RandomDraw(random, width, height, heap));
    }
    const Color clear = std::array{kTransparent, kBlue, Color(1, 0.4, 0, 0.6)}[frame % 3];
    CheckAgainstModel(draws, width, height, {clear, Encoding::kLinear, GetParam()});
  }
}

// With colour alone these tiles need no visibility buffer, and idle threads share the binning.
TEST_P(Samples, FewLargeTrianglesWithoutDepthTakeTheirTurns) {
  Random random(30 + GetParam());
  for (int frame = 0; frame < 24 / GetParam() && !HasFailure(); ++frame) {
    SCOPED_TRACE("frame " + std::to_string(frame));
    const ThreadLimit limit(1 + frame % 7);
    const int width = Between(random, 1, 100);
    const int height = Between(random, 60, 260);
    std::vector<Draw> draws;
    for (int i = 0; i <= frame % 3; ++i) {
      DrawState& state = draws.emplace_back(RandomDraw(random, width, height, {1, 300})).state;
      state.depth_test = DepthTest::kAlways;
      state.depth_write = false;
    }
    CheckAgainstModel(draws, width, height, {kBlue, Encoding::kLinear, GetParam()});
  }
}

TEST(Frame, ManyDrawsTakeTheirTurns) {
  Random random(40);
  const ThreadLimit limit(5);
  std::vector<Draw> draws;
  draws.reserve(400);
  for (int i = 0; i < 400; ++i) draws.push_back(RandomDraw(random, 90, 70, {i % 4, 90}));
  CheckAgainstModel(draws, 90, 70, {kTransparent, Encoding::kLinear});
}

// The poses of an animation share the clusters' primitives, but not their vertices or bounds.
TEST(Frame, DeformedMeshEqualsANewOne) {
  Random random(41);
  for (const Fill fill : {Fill::kSolid, Fill::kWireframe, Fill::kPoints}) {
    Draw draw = RandomDraw(random, 150, 140, {3000, 40});
    draw.state = {.fill = fill};
    draw.instances = {glm::dmat4(1)};
    const Framebuffer at_rest = Drawn({draw}, 150, 140);
    MeshData moved = draw.mesh.data();
    for (glm::vec3& p : moved.positions) p = {p.y, 140 - p.x, 1 - p.z};
    std::ranges::reverse(moved.colors);

    draw.mesh = Mesh::State::Deformed(draw.mesh, moved);
    const Framebuffer deformed = Drawn({draw}, 150, 140);
    draw.mesh = Mesh(moved);
    EXPECT_TRUE(Same(deformed, Drawn({draw}, 150, 140)));
    EXPECT_FALSE(Same(deformed, at_rest));
  }
}

// Some samples lie under many more layers than one pass holds.
TEST_P(Samples, SortedDrawsBlendFromBackToFront) {
  Random random(20 + GetParam());
  std::vector<Draw> draws;
  for (const Heap heap : {Heap{30, 60}, Heap{450, 60}, Heap{300, 200}, Heap{3000, 14}}) {
    Draw& draw = draws.emplace_back(RandomDraw(random, 70, 20, heap));
    MeshData data = draw.mesh.data();
    for (Color& color : data.colors) color.a = draws.size() == 1 ? 1 : 0.04F;
    draw.mesh = Mesh(std::move(data));
    draw.state = {.blend = draws.size() == 1 ? Blend::kOff : Blend::kSorted};
    draw.instances = {Translation({0, 0, 0}), Translation({1, 0, 0})};
  }
  CheckAgainstModel(draws, 70, 20, {kTransparent, Encoding::kLinear, GetParam()});
}

// Many times more triangles than a tile can keep track of at once.
TEST_P(Samples, CrowdedTileKeepsOrderAndIds) {
  Random random(10 + GetParam());
  std::vector<Draw> draws;
  for (const DrawState& state :
       {DrawState{}, DrawState{.alpha_cutoff = 0.6F}, DrawState{.blend = Blend::kOver},
        DrawState{.depth_test = DepthTest::kCloserOrEqual}}) {
    Draw& draw = draws.emplace_back(RandomDraw(random, 64, 64, {9000, 14}));
    draw.shader = LambdaColorShader();
    draw.state = state;
    draw.instances = {Translation({0, 0, 0}), Translation({1, 0, 0})};
  }
  CheckAgainstModel(draws, 64, 64, {kBlack, Encoding::kLinear, GetParam()});
}

// The instances' vertices take more memory than the bins may, so the image is drawn in parts.
TEST(Frame, HugeFrameEqualsTheInstancesThatShow) {
  constexpr int kInstances = 7000;
  Random random(7);
  MeshData data;
  for (int i = 0; i < 128; ++i) {
    const glm::dvec3 centre = random.InCube(-1, 1);
    for (int k = 0; k < 3; ++k) {
      data.positions.emplace_back(centre * glm::dvec3(1, 1, 0.5) +
                                  random.InCube(-1, 1) * (i < 8 ? 0.1 : 0));
      data.colors.emplace_back(random.InCube(0, 1), 1);
    }
  }
  Draw draw{Mesh(data), Shader::Vectorized(TintProbe::kLayout, TintProbe{})};
  draw.instances = {glm::dmat4(1), Translation({0.3, 0.1, 0})};
  Framebuffer expected = Drawn({draw}, 130, 65);
  std::ranges::replace(expected.instance.values(), 2, kInstances);

  // The copies of the first instance lose every tie.
  draw.instances.insert(draw.instances.begin(), kInstances - 2, glm::dmat4(1));
  EXPECT_TRUE(Same(Drawn({draw}, 130, 65), expected));
}

TEST(Frame, WithoutClearingKeepsEveryByteThatIsNotDrawnOver) {
  Random random(8);
  const Image before = RandomImage(random, 70, 66);
  const Mesh clear_glass({.positions = {{-1, -1, 0}, {1, -0.8, 0}, {0, 1, 0}},
                          .colors = std::vector(3, Color(1, 1, 1, 0))});
  const std::vector<Draw> draws{{.mesh = clear_glass, .state = {.blend = Blend::kOver}}};
  for (const Encoding encoding : {Encoding::kLinear, Encoding::kSrgb}) {
    for (const int samples : {1, 4, 8}) {
      Framebuffer target{before};
      DrawFrame(draws, target, {std::nullopt, encoding, samples});
      EXPECT_TRUE(Same(target.color, before));
    }
  }
}

// A draw whose mesh and shader are yet to be made, so that nothing is kept from an earlier frame.
struct Recipe {
  MeshData data;
  std::optional<Shading> shading;
  Material material;
  DrawState state;
};

Recipe RandomRecipe(Random& random, int index, const Texture& texture) {
  Recipe recipe{};
  MeshData& data = recipe.data;
  data.topology = index % 4 == 3 ? static_cast<Topology>(index % 7) : Topology::kTriangles;
  const glm::dvec3 centre = random.InCube(-2, 2);
  for (int i = 0; i < 45; ++i) {
    data.positions.emplace_back(centre + random.InCube(-1, 1) * (i == 0 ? 6 : 0.6));
    data.colors.push_back({random.InCube(0, 1), random.Between(0, 1)});
    data.uv0.emplace_back(random.InCube(-1, 1));
    if (index % 5 > 0) data.normals.emplace_back(random.InCube(-1, 1));
    if (index % 7 > 3) data.tangents.emplace_back(random.InCube(-1, 1), 1);
  }
  data.positions[7].x = kNan;
  data.colors[9] = {1e-40F, kInfinity, kNan, -1};
  data.uv0[20] = {kNan, 1e30F};

  if (index % 6 < 5) recipe.shading = static_cast<Shading>(index % 6);
  Material& material = recipe.material;
  material.metallic = static_cast<float>(random.Between(0, 1));
  material.roughness = static_cast<float>(random.Between(0, 1));
  material.emissive = random.InCube(0, 0.1);
  for (TextureMap* map : {&material.base_color_map, &material.metallic_roughness_map,
                          &material.normal_map, &material.occlusion_map, &material.emissive_map}) {
    const Sampler sampler{static_cast<Filter>(random.Below(2)),
                          static_cast<Filter>(random.Below(2)),
                          static_cast<MipFilter>(random.Below(3)),
                          static_cast<Wrap>(random.Below(3)), static_cast<Wrap>(random.Below(3))};
    if (random.Below(2) == 0) *map = {texture, sampler};
  }

  DrawState& state = recipe.state;
  state = {.cull = static_cast<Cull>(random.Below(3)), .point_size = 3.3F, .line_width = 1.7F};
  if (random.Below(4) == 0) state.fill = static_cast<Fill>(Between(random, 1, 2));
  if (random.Below(4) == 0) state.depth_test = static_cast<DepthTest>(random.Below(8));
  if (random.Below(4) == 0) state.alpha_cutoff = 0.3F;
  if (random.Below(3) == 0) state.blend = static_cast<Blend>(Between(random, 1, 3));
  if (random.Below(8) == 0) state.viewport = Rect{-9, 5, 120, 99};
  return recipe;
}

// Every shading, map, sampler, topology and state, with a few values that are not numbers.
class MixedScene {
 public:
  explicit MixedScene(uint64_t seed) {
    Random random(seed);
    const Texture texture(RandomImage(random, 37, 22));
    for (int i = 0; i < 42; ++i) recipes_.push_back(RandomRecipe(random, i, texture));
  }

  Framebuffer Render(const FrameSettings& settings, int scale = 1) const {
    std::vector<Draw> draws;
    for (const Recipe& r : recipes_) {
      const Shader shader = r.shading
                                ? SurfaceShader(*r.shading, r.material, lighting_)
                                : Shader::Vectorized(TintProbe::kLayout,
                                                     TintProbe{r.material.base_color_map.texture});
      draws.push_back({Mesh(r.data), shader, view_, r.state, instances_});
    }
    return Drawn(draws, 197 * scale, 133 * scale, settings);
  }

 private:
  std::vector<Recipe> recipes_;
  View view_{LookAt({1, 1, 3.5}, {0, 0, 0}), Perspective(60, 1.5, 0.8, 7)};
  std::vector<glm::dmat4> instances_{glm::dmat4(1), glm::dmat4(glm::dmat3(-0.7))};
  Lighting lighting_{{{.intensity = 2, .direction = {-1, -2, -1}},
                      {.type = Light::Type::kPoint, .intensity = 9, .range = 5},
                      {.type = Light::Type::kSpot, .intensity = 30, .position = {0, 0, 4}}},
                     {Environment::Studio()},
                     nullptr,
                     1,
                     ToneMap::kNeutral};
};

TEST_P(Samples, SameBytesOnEveryInstructionSetAndThreadCountAfterAnyFrame) {
  const MixedScene scene(GetParam());
  const MixedScene other(99);
  FrameSettings settings{.samples = GetParam()};
  const Framebuffer expected = scene.Render(settings);
  ASSERT_GT(std::ranges::count_if(expected.instance.values(), [](int id) { return id > 0; }),
            15000);
  for (const Isa isa : SupportedIsas()) {
    for (const int threads : {1, 2, 7}) {
      const ThreadLimit limit(threads);
      other.Render({.clear = kRed, .samples = threads == 2 ? 8 : 1});
      settings.isa = isa;
      EXPECT_TRUE(Same(scene.Render(settings), expected)) << IsaName(isa) << ", " << threads;
    }
  }
}

TEST(Frame, SameBytesFromSeveralCallersAtOnce) {
  const MixedScene scene(2);
  std::array<Framebuffer, 3> frames;
  {
    std::vector<std::jthread> callers;
    callers.reserve(frames.size());
    for (Framebuffer& frame : frames) {
      callers.emplace_back([&scene, out = &frame] { *out = scene.Render({}); });
    }
  }
  for (const Framebuffer& frame : frames) EXPECT_TRUE(Same(frame, scene.Render({})));
}

TEST(Frame, SameBytesInTheCallersFloatingPointMode) {
  // Large, because a light that is off in its last bit changes only a few pixels in a million.
  constexpr int kScale = 4;
  const MixedScene scene(3);
  const Framebuffer expected = scene.Render({}, kScale);
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST}) {
    std::fenv_t usual;
    std::fegetenv(&usual);
    std::fesetround(rounding);
#ifdef __SSE__
    constexpr unsigned kDenormalsAreZero = 0x40;
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | kDenormalsAreZero);
#endif
    const Framebuffer actual = scene.Render({}, kScale);
    const int afterwards = std::fegetround();
    std::fesetenv(&usual);
    EXPECT_EQ(afterwards, rounding);
    EXPECT_TRUE(Same(actual, expected)) << "rounding mode " << rounding;
  }
}

TEST(Frame, ShadersExceptionReachesTheCallerAndHarmsNoLaterFrame) {
  struct Thrown {};
  const MixedScene scene(4);
  const Framebuffer expected = scene.Render({});
  const Mesh mesh({.positions = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}});
  const Shader in_vertex(
      {}, [](const VertexInput&) -> VertexOutput { throw Thrown(); },
      [](const FragmentInput&) { return kRed; });
  const Shader in_fragment(
      {}, [](const VertexInput&) { return VertexOutput(); },
      [](const FragmentInput&) -> Color { throw Thrown(); });
  for (const Shader& shader : {in_vertex, in_fragment}) {
    EXPECT_THROW(Drawn({{mesh, shader}}, 300, 200), Thrown);
    EXPECT_TRUE(Same(scene.Render({}), expected));
  }
}

TEST(Frame, RefusesBadArgumentsAndLeavesTheTargetAlone) {
  const Mesh points({Topology::kPoints, {{0, 0, 0}}});
  const Mesh lines({Topology::kLines, {{0, 0, 0}, {1, 1, 0}}});
  const Image before(3, 2, {1, 2, 3, 4});
  const auto refused = [&](const Draw& draw, const FrameSettings& settings = {}) {
    Framebuffer target{before};
    EXPECT_THROW(DrawFrame({&draw, 1}, target, settings), Error);
    return target.color == before;
  };
  for (const int samples : {-1, 0, 2, 16}) EXPECT_TRUE(refused({points}, {.samples = samples}));
  const Isa foreign = SupportedIsas().back() == Isa::kNeon ? Isa::kAvx2 : Isa::kNeon;
  EXPECT_TRUE(refused({points}, {.isa = foreign}));
  for (const float size : {0.F, -1.F, kMaxPointSize + 1, kNan}) {
    EXPECT_TRUE(refused({.mesh = points, .state = {.point_size = size}}));
    EXPECT_TRUE(refused({.mesh = lines, .state = {.line_width = size}}));
  }
  for (const ShaderLayout& layout :
       {ShaderLayout{-1}, ShaderLayout{kMaxVaryings + 1}, ShaderLayout{2, 3},
        ShaderLayout{kMaxVaryings, kMaxDerivatives + 1}, ShaderLayout{2, 0, false, true}}) {
    EXPECT_TRUE(refused({points, Shader::Vectorized(layout, TintProbe{})}));
  }
  const Mesh many({Topology::kPoints, std::vector<glm::vec3>(1 << 16)});
  EXPECT_TRUE(refused({.mesh = many, .instances = std::vector(1 << 15, glm::dmat4(1))}));

  for (Framebuffer target : {Framebuffer{}, Framebuffer{before, Grid<float>(2, 3)},
                             Framebuffer{Image(kMaxImageSide + 1, 1)}}) {
    EXPECT_THROW(DrawFrame({}, target), Error);
  }
  EXPECT_THROW(Shader({}, nullptr, nullptr), Error);
  EXPECT_THROW(Texture{Image()}, Error);
}

}  // namespace
}  // namespace rastrum
