#include "scene/lights.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <limits>

#include "rastrum/error.h"
#include "scene/turning.h"

namespace rastrum {
namespace {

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
  if (!(options.exposure >= 0 && std::isfinite(options.exposure))) {
    throw Error("the exposure must be finite and not negative");
  }
  Lighting lighting = options.lighting == LightSource::kScene ? SceneLighting(scene) : Lighting{};
  if (options.environment) {
    lighting.environment = {options.environment, UprightAxes(options.up.value_or(scene.scene.up))};
  } else if (options.lighting == LightSource::kStudio) {
    const glm::dmat3 axes(camera.camera_to_world);
    lighting.environment = {
        Environment::Studio(),
        glm::mat3(glm::normalize(axes[0]), glm::normalize(axes[1]), glm::normalize(axes[2]))};
  }
  lighting.exposure = options.exposure;
  lighting.tone_map = options.tone_map;
  return lighting;
}

}  // namespace rastrum
