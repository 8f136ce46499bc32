// Chooses a reader for a model file, and checks what it returns.
#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "formats/ascii.h"
#include "formats/load_context.h"
#include "formats/readers.h"
#include "rastrum/error.h"
#include "rastrum/model_io.h"

namespace rastrum {
namespace {

struct Format {
  std::string_view extension;
  Scene (*read)(LoadContext&);
  // What such a file starts with, if anything. It decides when the name does not.
  std::string_view magic{};
};

const std::vector<Format>& Formats() {
  static const std::vector<Format> kFormats = {
      // One row for each extension.
      {"glb", ReadGltf, "glTF"},  {"gltf", ReadGltf, "{"},
      {"3mf", Read3mf, "PK\3\4"}, {"obj", ReadObj},
      {"off", ReadOff, "OFF"},    {"ply", ReadPly, "ply"},
      {"stl", ReadStl, "solid"},
#ifdef RASTRUM_ASSIMP_LIBRARY
      {"3ds", ReadWithAssimp},    {"ac", ReadWithAssimp},
      {"amf", ReadWithAssimp},    {"ase", ReadWithAssimp},
      {"b3d", ReadWithAssimp},    {"blend", ReadWithAssimp},
      {"cob", ReadWithAssimp},    {"dae", ReadWithAssimp},
      {"dxf", ReadWithAssimp},    {"fbx", ReadWithAssimp, "Kaydara FBX"},
      {"ifc", ReadWithAssimp},    {"lwo", ReadWithAssimp},
      {"lxo", ReadWithAssimp},    {"md2", ReadWithAssimp},
      {"md3", ReadWithAssimp},    {"md5mesh", ReadWithAssimp},
      {"mdl", ReadWithAssimp},    {"ms3d", ReadWithAssimp},
      {"ogex", ReadWithAssimp},   {"pmx", ReadWithAssimp},
      {"smd", ReadWithAssimp},    {"x", ReadWithAssimp},
      {"x3d", ReadWithAssimp},    {"xgl", ReadWithAssimp},
      {"zae", ReadWithAssimp},
#endif
  };
  return kFormats;
}

const Format* FormatNamed(std::string_view extension) {
  if (extension.starts_with('.')) extension.remove_prefix(1);
  for (const Format& format : Formats()) {
    if (Matches(extension, format.extension)) return &format;
  }
  return nullptr;
}

const Format& ChooseFormat(const LoadContext& context) {
  if (const std::string& asked = context.options().format; !asked.empty()) {
    if (const Format* format = FormatNamed(asked)) return *format;
    context.Fail(fmt::format("{} is not a model format that this build reads", Quoted(asked)));
  }
  const std::string extension = std::filesystem::path(context.name()).extension().string();
  if (const Format* format = FormatNamed(extension)) return *format;
  for (const Format& format : Formats()) {
    if (!format.magic.empty() && AsText(context.bytes()).starts_with(format.magic)) return format;
  }
  context.Fail("neither the name nor the contents show a known model format (--format names one)");
}

Scene Load(LoadContext& context) {
  if (context.bytes().empty()) context.Fail("the file is empty");
  try {
    const Format& format = ChooseFormat(context);
    context.set_format(format.extension);
    Scene scene = format.read(context);
    uint64_t primitives = 0;
    for (const Object& object : scene.objects) primitives += object.mesh.primitive_count();
    if (primitives == 0) context.Fail("the model is empty: it has no triangles, lines or points");
    context.CheckPrimitives(primitives);
    context.CheckObjects(scene.objects.size());
    return scene;
  } catch (const std::bad_alloc&) {
    context.Fail("there is not enough memory to load it");
  }
}

}  // namespace

Scene LoadModel(const std::filesystem::path& path, const LoadOptions& options) {
  const FileBytes file(path);
  LoadContext context(file, path, options);
  return Load(context);
}

Scene LoadModelFromMemory(std::span<const std::byte> bytes, const LoadOptions& options,
                          const std::string& name) {
  LoadContext context(bytes, name, {}, options);
  return Load(context);
}

std::vector<std::string> ModelFormats() {
  std::vector<std::string> extensions;
  for (const Format& format : Formats()) extensions.emplace_back(format.extension);
  std::sort(extensions.begin(), extensions.end());
  return extensions;
}

}  // namespace rastrum
