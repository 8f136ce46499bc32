// Chooses a reader for a model file, and checks what it returns.
#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "formats/ascii.h"
#include "formats/load_context.h"
#include "formats/missing_library.h"
#include "formats/readers.h"
#include "rastrum/error.h"
#include "rastrum/model_io.h"

namespace rastrum {
namespace {

struct Reader {
  Scene (*read)(LoadContext&);  // null if this build lacks its libraries
  const char* debian_packages = "";
};

#ifdef RASTRUM_HAS_3MF
constexpr Reader k3mf{Read3mf};
#else
constexpr Reader k3mf{nullptr, "libpugixml-dev"};
#endif
#ifdef RASTRUM_ASSIMP_LIBRARY
constexpr Reader kAssimp{ReadWithAssimp};
#else
constexpr Reader kAssimp{nullptr, "libassimp-dev"};
#endif

struct Format {
  std::string_view extension;
  Reader reader;
  // What such a file starts with, if anything. It decides when the name does not.
  std::string_view magic{};
};

const std::vector<Format>& Formats() {
  static const std::vector<Format> kFormats = {
      // One row for each extension.
      {"glb", {ReadGltf}, "glTF"},
      {"gltf", {ReadGltf}, "{"},
      {"3mf", k3mf, "PK\3\4"},
      {"obj", {ReadObj}},
      {"off", {ReadOff}, "OFF"},
      {"ply", {ReadPly}, "ply"},
      {"stl", {ReadStl}, "solid"},
      {"3ds", kAssimp},
      {"ac", kAssimp},
      {"amf", kAssimp},
      {"ase", kAssimp},
      {"b3d", kAssimp},
      {"blend", kAssimp},
      {"cob", kAssimp},
      {"dae", kAssimp},
      {"dxf", kAssimp},
      {"fbx", kAssimp, "Kaydara FBX"},
      {"ifc", kAssimp},
      {"lwo", kAssimp},
      {"lxo", kAssimp},
      {"md2", kAssimp},
      {"md3", kAssimp},
      {"md5mesh", kAssimp},
      {"mdl", kAssimp},
      {"ms3d", kAssimp},
      {"ogex", kAssimp},
      {"pmx", kAssimp},
      {"smd", kAssimp},
      {"x", kAssimp},
      {"x3d", kAssimp},
      {"xgl", kAssimp},
      {"zae", kAssimp},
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
    if (format.reader.read == nullptr) {
      context.Fail(MissingLibrary(fmt::format("the {} format", format.extension),
                                  format.reader.debian_packages));
    }
    Scene scene = format.reader.read(context);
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
  for (const Format& format : Formats()) {
    if (format.reader.read != nullptr) extensions.emplace_back(format.extension);
  }
  std::sort(extensions.begin(), extensions.end());
  return extensions;
}

}  // namespace rastrum
