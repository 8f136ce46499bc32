// The uniforms of the built-in shaders. surface.cpp works them out; surface_stages.cpp runs them.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "rastrum/surface_shader.h"

namespace rastrum {

// Rougher than a mirror, whose highlight would be infinitely small and bright.
inline constexpr float kLeastRoughness = 0.045F;

struct LightUniforms {
  Light::Type type;
  glm::vec3 radiance;  // colour times intensity
  glm::vec3 position;
  glm::vec3 backwards;  // against the way the light travels, of unit length
  float inverse_range_squared;
  // A spot's strength is the square of cosine * cone_scale + cone_offset, kept from 0 to 1.
  float cone_scale;
  float cone_offset;
};

// A material under some lights.
struct Surface {
  Material material;  // with only the maps that the shading reads
  std::vector<LightUniforms> lights;
  AmbientLight ambient;
  ToneMap tone_map;
  bool has_ambient;
  float shininess;
  float least_shiny_cosine_squared;  // of n.h; below it Blinn-Phong's highlight is too faint to see
};

// A surface, fitted to the arrays of one mesh.
struct SurfaceProgram {
  static constexpr int kAbsent = -1;

  std::shared_ptr<const Surface> surface;
  Shading shading;
  bool faces;  // false for points and lines
  bool normal_mapped = false;

  // Where each value starts among the varyings.
  std::array<int, 2> uv{kAbsent, kAbsent};
  int position = kAbsent;
  int normal = kAbsent;
  int tangent = kAbsent;
  int color = kAbsent;       // for Gouraud, the lit colour of the front
  int back_color = kAbsent;  // for Gouraud
  int alpha = kAbsent;
};

// Its varyings are the colour.
struct ColorProgram {
  Color tint;
};

}  // namespace rastrum
