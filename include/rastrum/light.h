#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <numbers>
#include <vector>

#include "rastrum/environment.h"

namespace rastrum {

struct ShadowMap;  // see shadows.h

// A punctual light in world space, as KHR_lights_punctual defines it.
struct Light {
  enum class Type { kDirectional, kPoint, kSpot };

  Type type = Type::kDirectional;
  glm::vec3 color{1};
  // A directional light of intensity pi makes a white matte surface that faces it white. Point
  // and spot lights fall off with the square of the distance.
  float intensity = 1;
  glm::dvec3 position{0};
  glm::vec3 direction{0, 0, -1};  // the way the light travels
  float range = std::numeric_limits<float>::infinity();
  float inner_cone_radians = 0;
  float outer_cone_radians = std::numbers::pi_v<float> / 4;
  std::shared_ptr<const ShadowMap> shadow{};
};

// An environment as it stands around a scene.
struct EnvironmentLight {
  Environment map{};
  glm::mat3 rotation{1};  // from the environment's axes to the world's
  float intensity = 1;
  std::shared_ptr<const ShadowMap> shadow{};  // from the main direction

  // In world space, towards the brightest part.
  glm::vec3 main_direction() const { return rotation * map.main_direction(); }
};

enum class ToneMap {
  kNone,     // values over 1 are cut off
  kNeutral,  // Khronos PBR Neutral
};

struct Lighting {
  std::vector<Light> lights{};
  EnvironmentLight environment{};
  // How much of the environment reaches each pixel of the frame, from 0 to 1; see shadows.h.
  std::shared_ptr<const Grid<float>> ambient_occlusion{};
  // Unlit surfaces bypass these two.
  float exposure = 1;  // multiplies all light, emission included
  ToneMap tone_map = ToneMap::kNone;
};

}  // namespace rastrum
