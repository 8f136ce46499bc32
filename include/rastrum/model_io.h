// Reading model files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "rastrum/scene.h"

namespace rastrum {

// Input past one of these is refused before the work is done.
struct LoadLimits {
  uint64_t primitives = 500'000'000;        // triangles, lines and points, after instancing
  uint64_t texture_pixels = 1'073'741'824;  // of all textures together
  uint64_t unpacked_bytes = 4'294'967'296;  // of an archive or of compressed buffers
  uint64_t nesting = 1024;                  // of nodes or components
  uint64_t objects = 2'000'000;             // placed meshes, after instancing
};

struct LoadOptions {
  // An extension such as "obj", in any letter case. If empty, the file's name or contents decide.
  std::string format{};
  // Side files (materials, buffers, textures) are read only from inside the model's folder and this
  // one, with links resolved. A model in memory has only this one.
  std::filesystem::path asset_root{};
  LoadLimits limits{};
  // Skips what only pictures need: decoding textures and making normals.
  bool geometry_only = false;
  // Hears of what does not stop the load, such as a missing texture. Each message is one line.
  // It is called on the loading thread.
  std::function<void(const std::string&)> on_warning{};
  // Hears once of each side file that is read, by its path with links resolved.
  std::function<void(const std::filesystem::path&)> on_side_file{};
  // The name of one of a glTF file's material variants. If empty, the default materials are used.
  std::string variant{};
};

// Both throw an Error that names the file, the place and the cause. They never return half a model.
Scene LoadModel(const std::filesystem::path& path, const LoadOptions& options = {});
// `name` stands for the file in messages.
Scene LoadModelFromMemory(std::span<const std::byte> bytes, const LoadOptions& options = {},
                          const std::string& name = "<memory>");

// The extensions that this build reads, in lower case without the dot.
std::vector<std::string> ModelFormats();

}  // namespace rastrum
