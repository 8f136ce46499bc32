#pragma once

#include <glm/vec3.hpp>
#include <limits>
#include <numbers>
#include <vector>

namespace rastrum {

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
};

// Light from all around, blending from `ground` straight below to `sky` straight above.
struct AmbientLight {
  glm::vec3 sky{0};
  glm::vec3 ground{0};
  glm::vec3 up{0, 1, 0};
};

enum class ToneMap {
  kNone,     // values over 1 are cut off
  kNeutral,  // Khronos PBR Neutral
};

struct Lighting {
  std::vector<Light> lights{};
  AmbientLight ambient{};
  ToneMap tone_map = ToneMap::kNone;  // unlit surfaces bypass it
};

}  // namespace rastrum
