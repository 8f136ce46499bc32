#pragma once

#include <array>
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

  // KHR_materials_ior and KHR_materials_specular: how what is not metal reflects. An index of 0
  // stands for an infinite one, and makes the specular colour the reflectance itself.
  float ior = 1.5F;
  float specular = 1;
  TextureMap specular_map{};  // in alpha
  glm::vec3 specular_color{1};
  TextureMap specular_color_map{};
  TextureMap glossiness_map{};  // its alpha multiplies 1 - roughness

  // KHR_materials_clearcoat: a layer of varnish.
  float clearcoat = 0;
  TextureMap clearcoat_map{};  // in red
  float clearcoat_roughness = 0;
  TextureMap clearcoat_roughness_map{};  // in green
  TextureMap clearcoat_normal_map{};
  float clearcoat_normal_scale = 1;

  // KHR_materials_sheen: the glow of cloth.
  glm::vec3 sheen_color{0};
  TextureMap sheen_color_map{};
  float sheen_roughness = 0;
  TextureMap sheen_roughness_map{};  // in alpha

  // KHR_materials_transmission: thin glass, which tints what is behind it by the base colour. It
  // shows only under Shading::kPbr, in a draw with Blend::kOver or kSorted.
  float transmission = 0;
  TextureMap transmission_map{};  // in red

  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;  // for kMask
  bool double_sided = true;
  bool unlit = false;
};

// Every map of a material, for code that treats them alike.
inline constexpr std::array kMaterialMaps{
    &Material::base_color_map,       &Material::metallic_roughness_map,
    &Material::normal_map,           &Material::occlusion_map,
    &Material::emissive_map,         &Material::specular_map,
    &Material::specular_color_map,   &Material::glossiness_map,
    &Material::clearcoat_map,        &Material::clearcoat_roughness_map,
    &Material::clearcoat_normal_map, &Material::sheen_color_map,
    &Material::sheen_roughness_map,  &Material::transmission_map};

}  // namespace rastrum
