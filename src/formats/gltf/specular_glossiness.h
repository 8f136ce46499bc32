// KHR_materials_pbrSpecularGlossiness as the nearest metallic-roughness material.
#pragma once

#include <vector>

#include "formats/load_context.h"
#include "rastrum/material.h"

namespace rastrum::gltf {

class SpecularGlossinessConverter {
 public:
  explicit SpecularGlossinessConverter(LoadContext& context) : context_(context) {}

  // `material` comes with the diffuse colour and map as its base colour and map, and with the
  // specular-glossiness map in place of its metallic-roughness map. `factors` holds the specular
  // colour and then the glossiness.
  void Convert(Material& material, glm::vec4 factors);

 private:
  struct Inputs {
    Texture diffuse_map;
    Texture specular_map;
    glm::vec3 diffuse;
    glm::vec4 specular;
    bool operator==(const Inputs&) const = default;
  };
  struct Baked {
    Inputs inputs;
    Texture base_color;
    Texture metallic_roughness;
  };
  const Baked& Bake(const Inputs& inputs);

  LoadContext& context_;
  std::vector<Baked> baked_;
};

}  // namespace rastrum::gltf
