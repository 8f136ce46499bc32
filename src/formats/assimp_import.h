// The side of the Assimp reader that calls Assimp. Its result is plain data, so that it can be
// passed from one process to another.
#pragma once

#include <string>
#include <vector>

#include "formats/classic_material.h"
#include "formats/load_context.h"

namespace rastrum::assimp {

struct ImportedMesh {
  MeshData data{};  // colours are sRGB, and (0, 0) is a texture's bottom left corner
  size_t material = 0;
};

struct Placement {
  size_t mesh = 0;
  glm::dmat4 to_world{1};
  std::string name{};
};

// A map's file has a name but no bytes. An embedded image is named by "*" and its index.
struct Import {
  std::vector<ImportedMesh> meshes{};
  std::vector<Placement> placements{};
  std::vector<ClassicMaterial> materials{};
  std::vector<std::string> images{};
  glm::dvec3 up{0, 1, 0};
  uint64_t nesting = 0;
};

// Loads the shared library, the first time. Linking to it would slow the start of every program.
void LoadLibrary(const LoadContext& context);

// After LoadLibrary. Assimp can open nothing but the model and its side files.
Import ImportModel(LoadContext& context);

}  // namespace rastrum::assimp
