// Shaders that write numbers into the bytes of a linear image.
#pragma once

#include "rastrum/material.h"
#include "rastrum/shader.h"

namespace rastrum {

// Gives 1 in red, to be added up.
struct CountingProgram {};

// Gives a value of the surface, with the material's alpha.
struct SurfaceValueProgram {
  enum class Value {
    kMipLevel,  // of the base colour map, in red
    kNormal,    // in view space, on the side that is seen, from -1..1 to 0..1
  };
  static constexpr float kStepsPerLevel = 16;
  static constexpr int kNoMap = 255;

  static constexpr int kUv = 0;
  static constexpr int kPosition = 2;
  static constexpr int kNormal = 5;
  static constexpr int kAlpha = 8;
  static constexpr ShaderLayout kLayout{.varyings = kAlpha + 1, .derivatives = kNormal};

  Value value;
  TextureMap map;
  float alpha;
  glm::mat3 world_to_view;
};

}  // namespace rastrum
