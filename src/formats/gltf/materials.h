#pragma once

#include <array>
#include <optional>
#include <vector>

#include "formats/gltf/asset.h"
#include "formats/gltf/primitive.h"
#include "rastrum/material.h"

namespace rastrum::gltf {

// Reads the materials that primitives use, and decodes only their images.
class MaterialReader {
 public:
  struct Use {
    size_t material;
    UvSets uv_sets;
  };

  explicit MaterialReader(Asset& asset);

  // The material for the chosen variant, or else the primitive's own, or else glTF's default.
  Use UseMaterialOf(Json primitive);
  // The materials in the order of their first use, with their textures.
  std::vector<Material> Finish();

 private:
  // A texture that a material is waiting for.
  struct PendingMap {
    size_t material;
    TextureMap Material::*map;
    size_t image;
    Encoding encoding;
  };

  Use Read(Json json);
  void ReadExtensions(Json extensions, std::vector<size_t>& sets);
  void ReadMap(Json info, TextureMap Material::*map, Encoding encoding, std::vector<size_t>& sets);
  NamedBytes ImageBytes(size_t index);

  Asset& asset_;
  std::vector<Json> file_materials_;
  std::vector<Json> textures_;
  std::vector<Json> samplers_;
  std::vector<Json> images_;
  std::vector<std::optional<Use>> uses_;  // of each material in the file, then of the default
  std::vector<Material> materials_;
  std::vector<PendingMap> pending_;
  std::optional<size_t> variant_;
};

}  // namespace rastrum::gltf
