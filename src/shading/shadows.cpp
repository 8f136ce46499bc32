// Shadow maps (Williams, 1978). shadow_lookup.h reads them.
#include "shading/shadows.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "core/portable_math.h"
#include "rastrum/error.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

// Texels at the edge of a map that are there only for the filter to reach into.
constexpr double kBorderTexels = 8;
// The tangent of half the widest view that one map is used for.
constexpr double kWidestView = 1.5;

double WithBorder(double extent, int side) { return extent * side / (side - 2 * kBorderTexels); }

// Depth is near / distance, which floats hold equally well at every distance.
glm::dmat4 Frustum(double tangent, double near) {
  return {{1 / tangent, 0, 0, 0}, {0, 1 / tangent, 0, 0}, {0, 0, -1, -1}, {0, 0, -2 * near, 0}};
}

glm::dmat4 CubeFaceView(int face) {
  const int axis = face / 2;
  const double sign = face % 2 == 0 ? -1 : 1;
  glm::dmat4 view(0);
  view[(axis + 1) % 3].x = sign;
  view[(axis + 2) % 3].y = 1;
  view[axis].z = sign;
  view[3].w = 1;
  return view;
}

ShadowMap CubeMap(std::span<const Draw> draws, const glm::dvec3& place, double near, int side) {
  ShadowMap map{.depth = Grid<float>::Uninitialized(side, 6 * side), .cube = true};
  map.view.world_to_view[3] = {-place, 1};
  map.view.view_to_clip = Frustum(WithBorder(1, side), near);
  for (int face = 0; face < 6; ++face) {
    const View view{CubeFaceView(face) * map.view.world_to_view, map.view.view_to_clip};
    std::ranges::copy(DepthFrom(view, draws, side).values(), map.depth.Row(face * side));
  }
  return map;
}

View ParallelView(const ShadowBounds& bounds, const glm::dvec3& direction, int side) {
  const glm::dmat4 world_to_view = LookAlong(CentreOf(bounds), direction);
  const double radius = RadiusOf(bounds);
  glm::dvec4 reach(0);
  for (int axis = 0; axis < 3; ++axis) {
    reach += glm::abs(world_to_view[axis]) * (bounds.max - bounds.min)[axis];
  }
  const double width = WithBorder(std::max({reach.x, reach.y, radius / 100}), side);
  return {world_to_view, Orthographic(width, 1, -1.01 * radius, 1.01 * radius)};
}

ShadowMap MapOf(std::span<const Draw> draws, const ShadowBounds& bounds, const Light& light,
                int side) {
  const auto map_from = [&](const View& view) {
    return ShadowMap{.depth = DepthFrom(view, draws, side), .view = view};
  };
  const glm::dvec3 direction =
      light.direction == glm::vec3(0) ? Light().direction : light.direction;
  if (light.type == Light::Type::kDirectional) {
    return map_from(ParallelView(bounds, direction, side));
  }

  // One view will do if it can hold the bounds, or a spot's cone. The narrower is sharper.
  const double radius = RadiusOf(bounds);
  const double near = radius / 4096;
  glm::dvec3 axis = CentreOf(bounds) - light.position;
  const double tangent_length_squared = glm::dot(axis, axis) - radius * radius;
  double tangent =
      tangent_length_squared > 0 ? radius / std::sqrt(tangent_length_squared) : HUGE_VAL;
  if (light.type == Light::Type::kSpot) {
    const double degrees = std::clamp(portable::Degrees(light.outer_cone_radians), 0.1, 89.0);
    if (const double cone = portable::TanDegrees(degrees); cone < tangent) {
      tangent = cone;
      axis = direction;
    }
  }
  if (tangent > kWidestView) return CubeMap(draws, light.position, near, std::max(side / 2, 32));
  return map_from({LookAlong(light.position, axis), Frustum(WithBorder(tangent, side), near)});
}

std::shared_ptr<ShadowMap> Cast(std::span<const Draw> draws, const ShadowBounds& bounds,
                                const Light& light, int size) {
  if (size < 32 || size > 4096) throw Error("a shadow map's size must be from 32 to 4096");
  const DefaultFloatEnvironment float_environment;
  if (!std::isnormal(RadiusOf(bounds))) return nullptr;
  return std::make_shared<ShadowMap>(MapOf(draws, bounds, light, size));
}

}  // namespace

glm::dmat4 LookAlong(const glm::dvec3& eye, const glm::dvec3& direction) {
  const glm::dvec3 ahead = glm::normalize(direction);
  glm::dmat4 view = LookAt(glm::dvec3(0), ahead,
                           std::abs(ahead.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1));
  view[3] = view * glm::dvec4(-eye, 1);
  return view;
}

Grid<float> DepthFrom(const View& view, std::span<const Draw> draws, int side) {
  std::vector<Draw> casters;
  for (const Draw& draw : draws) {
    if (draw.state.blend != Blend::kOff) continue;
    casters.push_back({draw.mesh,
                       draw.shader,
                       view,
                       {.fill = draw.state.fill,
                        .alpha_cutoff = draw.state.alpha_cutoff,
                        .point_size = draw.state.point_size,
                        .line_width = draw.state.line_width},
                       draw.instances});
  }
  Framebuffer target{.depth = Grid<float>::Uninitialized(side, side)};
  DrawFrame(casters, target);
  return std::move(target.depth);
}

std::shared_ptr<const ShadowMap> CastShadows(std::span<const Draw> draws,
                                             const ShadowBounds& bounds, const Light& light,
                                             int size) {
  return Cast(draws, bounds, light, size);
}

std::shared_ptr<const ShadowMap> CastShadows(std::span<const Draw> draws,
                                             const ShadowBounds& bounds,
                                             const EnvironmentLight& light, int size) {
  if (!light.map) return nullptr;
  const std::shared_ptr<ShadowMap> map =
      Cast(draws, bounds, {.direction = -light.main_direction()}, size);
  if (map) map->soft = true;
  return map;
}

void AddShadows(std::span<const Draw> draws, const ShadowBounds& bounds, Lighting& lighting) {
  // Many lights get smaller maps, and each of their shadows matters less.
  int size = 2048;
  for (size_t lights = 4; lights < lighting.lights.size() && size > 32; lights *= 4) size /= 2;
  for (Light& light : lighting.lights) light.shadow = CastShadows(draws, bounds, light, size);
  lighting.environment.shadow = CastShadows(draws, bounds, lighting.environment);
}

}  // namespace rastrum
