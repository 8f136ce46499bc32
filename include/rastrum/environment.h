// Light that comes from all around, as a picture of the surroundings.
#pragma once

#include <glm/vec3.hpp>
#include <memory>

#include "rastrum/image.h"

namespace rastrum {

// Surroundings, filtered for every roughness. Copies are cheap and share everything.
class Environment {
 public:
  // Darkness.
  Environment() = default;
  // From an equirectangular panorama of any size, with +Y along its top edge, +X in its middle and
  // +Z a quarter to the right of that. Negative values and NaN count as 0.
  explicit Environment(FloatImage panorama);

  // The same radiance from every direction.
  static Environment Uniform(const glm::vec3& radiance);
  // Soft boxes on a neutral graded surround, for a camera that looks down -Z with +Y up. A matte
  // surface that faces that camera shows about its own colour.
  static const Environment& Studio();

  explicit operator bool() const { return state_ != nullptr; }

  // Towards the brightest part, such as the sun, in the environment's own axes; +Y if there is
  // none. This is the light that EnvironmentLight::shadow holds back.
  glm::vec3 main_direction() const;

  // Defined in src/shading/environment_state.h.
  struct State;
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace rastrum
