// Materials as MTL and other formats older than glTF describe them, and their nearest Material.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/load_context.h"
#include "rastrum/material.h"

namespace rastrum {

struct ClassicMap {
  bool named = false;  // whether the material has this map, found or not
  NamedBytes file{};
  // Applied to coordinates that have (0, 0) at the bottom left.
  glm::vec2 scale{1};
  glm::vec2 offset{0};
  Sampler sampler{};
  float strength = 1;            // of a bump or normal map
  std::optional<int> channel{};  // of a map of single values: 0 to 3 for red to alpha
};

// Colours are sRGB.
struct ClassicMaterial {
  std::string name{};
  std::optional<glm::vec3> diffuse{};
  std::optional<glm::vec3> specular{};
  std::optional<glm::vec3> emissive{};
  std::optional<float> shininess{};  // a Blinn-Phong exponent
  std::optional<float> roughness{};
  std::optional<float> metallic{};
  float opacity = 1;

  ClassicMap diffuse_map{};
  ClassicMap emissive_map{};
  ClassicMap opacity_map{};
  ClassicMap bump_map{};  // heights or normals, as its colours show
  ClassicMap normal_map{};
  ClassicMap roughness_map{};
  ClassicMap metallic_map{};
};

inline constexpr std::array kClassicMaps = {
    &ClassicMaterial::diffuse_map, &ClassicMaterial::emissive_map, &ClassicMaterial::opacity_map,
    &ClassicMaterial::bump_map,    &ClassicMaterial::normal_map,   &ClassicMaterial::roughness_map,
    &ClassicMaterial::metallic_map};

std::vector<Material> ConvertMaterials(LoadContext& context,
                                       std::span<const ClassicMaterial> materials);

// `top` laid over a plain sRGB colour, by its alpha.
Texture FlattenOver(LoadContext& context, const Texture& top, const glm::vec3& under);

}  // namespace rastrum
