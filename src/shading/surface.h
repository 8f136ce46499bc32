// The uniforms of the built-in shaders. surface.cpp works them out; surface_stages.cpp runs them.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "rastrum/shadows.h"
#include "rastrum/surface_shader.h"
#include "shading/environment_state.h"

namespace rastrum {

// Rougher than a mirror, whose highlight would be infinitely small and bright.
inline constexpr float kLeastRoughness = 0.045F;

// What a dielectric reflects head on, unless its material says otherwise.
inline constexpr float kDielectricF0 = 0.04F;

struct ShadowUniforms {
  std::shared_ptr<const ShadowMap> map{};  // the rest is unused without one
  glm::vec3 origin{0};
  glm::mat3 world_to_view{1};
  bool perspective = false;
  float texels_per_unit = 0;  // at a distance of 1
  // The map's depth is (z * depth_scale + depth_offset) / w.
  float depth_scale = 0;
  float depth_offset = 0;
};

struct LightSourceUniforms {
  Light::Type type;
  glm::vec3 radiance;  // colour times intensity
  glm::vec3 position;
  glm::vec3 backwards;  // against the way the light travels, of unit length
  float inverse_range_squared;
  // A spot's strength is the square of cosine * cone_scale + cone_offset, kept from 0 to 1.
  float cone_scale;
  float cone_offset;
};

struct LightUniforms {
  LightSourceUniforms source;
  ShadowUniforms shadow;
};

// In world space, with the intensity and the exposure applied.
struct EnvironmentUniforms {
  Environment map{};  // the rest is unused without one
  glm::mat3 world_to_map{1};
  float intensity = 1;
  bool grey = false;
  std::array<MatteLight, 3>
      matte{};  // each product of two axes counts once, in m[i][j] with i <= j
  MainLight main{};
  ShadowUniforms shadow{};
};

// Which parts of the BRDF a material needs.
struct Lobes {
  bool metal = true;
  bool plain_dielectric = true;  // with the default index of refraction and specular colour
  bool transmission = false;
};

// A material under some lights.
struct Surface {
  Material material;  // with only the features that the shading reads
  std::vector<LightUniforms> lights;
  EnvironmentUniforms environment;
  std::shared_ptr<const Grid<float>> ambient_occlusion;
  ToneMap tone_map;
  bool shadowed;
  float dielectric_f0;  // from the index of refraction
  float shininess;
  float least_shiny_cosine_squared;  // of n.h; below it Blinn-Phong's highlight is too faint to see
};

// A surface, fitted to the arrays of one mesh.
struct SurfaceProgram {
  static constexpr int kAbsent = -1;

  std::shared_ptr<const Surface> surface;
  Shading shading;
  bool faces;  // false for points and lines
  Lobes lobes{};
  bool normal_mapped = false;  // in the base or in the clearcoat

  // Where each value starts among the varyings.
  std::array<int, 2> uv{kAbsent, kAbsent};
  int position = kAbsent;
  int normal = kAbsent;
  int tangent = kAbsent;
  int color = kAbsent;       // for Gouraud, the lit colour of the front
  int back_color = kAbsent;  // for Gouraud
  int alpha = kAbsent;
};

// Its varyings are the direction that the pixel looks in.
struct BackgroundProgram {
  EnvironmentUniforms environment;
  glm::mat3 clip_to_direction;  // applied to (x, y, 1)
  float blur;
  ToneMap tone_map;
};

// Its varyings are the colour.
struct ColorProgram {
  Color tint;
};

}  // namespace rastrum
