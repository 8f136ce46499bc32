#include "scene/lights.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <limits>

namespace rastrum {
namespace {

Lighting StudioLighting(const Camera& camera) {
  const glm::dmat3 view_to_world(camera.camera_to_world);
  const auto in_world = [&](const glm::dvec3& v) {
    return glm::vec3(glm::normalize(view_to_world * v));
  };
  // `place` is as the camera sees it: x to the right, y up and z towards the viewer.
  const auto lamp = [&](const glm::dvec3& place, const glm::vec3& color, float intensity) {
    return Light{.color = color, .intensity = intensity, .direction = in_world(-place)};
  };
  const Light key = lamp({-0.58, 0.57, 0.58}, {1, 0.98F, 0.95F}, 2.25F);
  const Light fill = lamp({0.62, -0.3, 0.72}, {0.92F, 0.96F, 1}, 0.32F);
  const Light rim = lamp({0.55, 0.5, -0.67}, {1, 1, 1}, 0.95F);
  return {.lights = {key, fill, rim},
          .ambient = {
              .sky = glm::vec3(0.4F), .ground = {0.1F, 0.095F, 0.09F}, .up = in_world({0, 1, 0})}};
}

float NearestFloat(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

Lighting SceneLighting(const PreparedScene::State& scene) {
  const UnitSpace& space = scene.unit_space;
  Lighting lighting{.lights = scene.scene.lights};
  for (Light& light : lighting.lights) {
    if (light.type == Light::Type::kDirectional) continue;
    light.position = space.Point(light.position);
    if (std::isfinite(light.range)) light.range = NearestFloat(space.Length(light.range));
    // The light falls off with the square of a length.
    light.intensity = NearestFloat(space.Length(space.Length(light.intensity)));
  }
  return lighting;
}

}  // namespace

Lighting LightingOf(const PreparedScene::State& scene, const Camera& camera,
                    const RenderOptions& options) {
  Lighting lighting =
      options.lighting == LightSource::kStudio ? StudioLighting(camera) : SceneLighting(scene);
  lighting.tone_map = options.tone_map;
  return lighting;
}

}  // namespace rastrum
