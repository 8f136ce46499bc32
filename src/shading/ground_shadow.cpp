// The soft shadow on a floor. The draws are seen from below, once straight up and once towards the
// light. What lies under each of a few heights is blurred by an amount that grows with the height,
// so the shadow is tight where the model touches the floor and fades as it leaves it.
#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"
#include "shading/shadows.h"

namespace rastrum {
namespace {

constexpr int kSide = 384;
// Lengths are in radii of the bounds.
constexpr double kHalfWidth = 2;
constexpr double kLongestLean = 0.6;  // how far the shadow moves for each unit of height
constexpr double kLowest = -0.01;
constexpr double kHighest = 2.01;

struct Layer {
  bool towards_light;
  float height;
  int blur_texels;
  float weight;
};
constexpr std::array<Layer, 6> kLayers{{{false, 0.02F, 1, 0.22F},
                                        {false, 0.1F, 4, 0.2F},
                                        {false, 0.5F, 14, 0.2F},
                                        {true, 0.2F, 3, 0.1F},
                                        {true, 0.6F, 7, 0.14F},
                                        {true, 1.4F, 14, 0.14F}}};

// A box filter down the columns.
Grid<float> BlurDown(const Grid<float>& from, int radius) {
  auto to = Grid<float>::Uninitialized(kSide, kSide);
  const float share = 1 / static_cast<float>(2 * radius + 1);
  std::array<float, kSide> sums{};
  const auto add_row = [&](int y, float weight) {
    if (y < 0 || y >= kSide) return;
    for (int x = 0; x < kSide; ++x) sums[x] += from(x, y) * weight;
  };
  for (int y = -radius; y < kSide; ++y) {
    add_row(y + radius, share);
    if (y >= 0) std::ranges::copy(sums, to.Row(y));
    add_row(y - radius, -share);
  }
  return to;
}

// Three boxes each way are close to a Gaussian.
Grid<float> Blur(Grid<float> grid, int radius) {
  for (int axis = 0; axis < 2; ++axis) {
    for (int pass = 0; pass < 3; ++pass) grid = BlurDown(grid, radius);
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < y; ++x) std::swap(grid(x, y), grid(y, x));
    }
  }
  return grid;
}

// Towards the floor's rim, and towards the picture's edges, which would otherwise cut the shadow
// off.
float Fade(const glm::vec2& on_floor, const glm::mat4& floor_to_clip) {
  const auto smooth = [](float x) { return glm::smoothstep(0.F, 1.F, x); };
  const glm::vec4 clip = floor_to_clip * glm::vec4(on_floor.x, -on_floor.y, 0, 1);
  if (!(clip.w > 0)) return 0;
  const glm::vec2 inside = (0.97F - glm::abs(glm::vec2(clip)) / clip.w) * 8.F;
  return smooth((0.98F - glm::length(on_floor)) * 3) * smooth(inside.x) * smooth(inside.y);
}

Image ShadowImage(const std::array<Grid<float>, 2>& depths, const glm::mat4& floor_to_clip) {
  std::array<Grid<float>, kLayers.size()> blurred;
  ParallelFor(kLayers.size(), [&](size_t i, int /*worker*/) {
    const Layer& layer = kLayers[i];
    Grid<float> covered = depths[layer.towards_light ? 1 : 0];
    for (float& value : covered.values()) {
      const auto height = static_cast<float>(kHighest + (kLowest - kHighest) * value);
      value = std::clamp(1.5F - height / layer.height, 0.F, value > 0 ? 1.F : 0.F);
    }
    blurred[i] = Blur(std::move(covered), layer.blur_texels);
  });

  Image image = Image::Uninitialized(kSide, kSide);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      float darkness = 0;
      for (size_t i = 0; i < kLayers.size(); ++i) darkness += blurred[i](x, y) * kLayers[i].weight;
      const glm::vec2 from_centre = (glm::vec2(x, y) + 0.5F) * (2.F / kSide) - 1.F;
      darkness = std::clamp(darkness * Fade(from_centre, floor_to_clip), 0.F, 1.F);
      image(x, y) = {0, 0, 0, static_cast<uint8_t>(std::lrint(darkness * 255))};
    }
  }
  return image;
}

}  // namespace

Draw GroundShadow(std::span<const Draw> draws, const ShadowBounds& bounds, const View& view,
                  const Ground& ground) {
  const DefaultFloatEnvironment float_environment;
  const double radius = RadiusOf(bounds);
  if (!std::isnormal(radius)) return {.mesh = Mesh(), .view = view};

  // The floor's space looks up from its middle. It is a little low, to stay clear of flat models.
  const glm::dvec3 up = glm::normalize(ground.up);
  const double drop = glm::dot(glm::abs(up), bounds.max - bounds.min) / 2 + radius / 1000;
  const glm::dmat4 world_to_floor = LookAlong(CentreOf(bounds) - up * drop, up);
  const double half = kHalfWidth * radius;
  const glm::dmat4 straight = Orthographic(2 * half, 1, kLowest * radius, kHighest * radius);
  const glm::dvec3 to_light = world_to_floor * glm::dvec4(ground.to_light, 0);
  const glm::dvec2 sideways(to_light);
  glm::dmat4 lean(1);
  lean[2] += glm::dvec4(
      sideways / std::max({-to_light.z, glm::length(sideways) / kLongestLean, 1e-30}), 0, 0);

  glm::dmat4 scale(half);
  scale[3].w = 1;
  const glm::dmat4 floor_to_world = glm::inverse(world_to_floor) * scale;
  const Texture texture(ShadowImage({DepthFrom({world_to_floor, straight}, draws, kSide),
                                     DepthFrom({lean * world_to_floor, straight}, draws, kSide)},
                                    view.view_to_clip * view.world_to_view * floor_to_world),
                        Encoding::kLinear);
  const Material material{
      .base_color = {0, 0, 0, ground.opacity},
      .base_color_map = {texture, {.wrap_u = Wrap::kClamp, .wrap_v = Wrap::kClamp}}};

  return {.mesh = Mesh({.topology = Topology::kTriangleFan,
                        .positions = {{-1, 1, 0}, {1, 1, 0}, {1, -1, 0}, {-1, -1, 0}},
                        .uv0 = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}}),
          .shader = SurfaceShader(Shading::kUnlit, material),
          .view = view,
          .state = {.cull = Cull::kBack, .depth_write = false, .blend = Blend::kOver},
          .instances = {floor_to_world}};
}

}  // namespace rastrum
