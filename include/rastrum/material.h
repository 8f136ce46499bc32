#pragma once

#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <string>

#include "rastrum/color.h"
#include "rastrum/texture.h"

namespace rastrum {

// A texture as a material uses it.
struct TextureMap {
  Texture texture{};
  Sampler sampler{};
  int uv_set = 0;                 // 0 or 1
  glm::mat3x2 uv_transform{1.F};  // applied to (u, v, 1)

  explicit operator bool() const { return static_cast<bool>(texture); }
};

enum class AlphaMode { kOpaque, kMask, kBlend };

// glTF's metallic-roughness material. Colours are linear. Each map multiplies its factor, and
// vertex colours multiply the base colour.
struct Material {
  std::string name{};

  Color base_color = kWhite;
  TextureMap base_color_map{};

  float metallic = 0;
  float roughness = 0.5F;
  TextureMap metallic_roughness_map{};  // roughness in green, metalness in blue

  TextureMap normal_map{};  // in tangent space, +Y towards the top of the image
  float normal_scale = 1;

  TextureMap occlusion_map{};  // in red
  float occlusion_strength = 1;

  glm::vec3 emissive{0};
  TextureMap emissive_map{};

  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;  // for kMask
  bool double_sided = true;
  bool unlit = false;
};

}  // namespace rastrum
