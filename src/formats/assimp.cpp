// FBX, DAE, 3DS and the rest, through Assimp. It crashes or hangs on some damaged files, so it runs
// in a child process.
#include <assimp/material.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "formats/ascii.h"
#include "formats/assimp_import.h"
#include "formats/child_process.h"
#include "formats/normals.h"
#include "formats/raw_mesh.h"
#include "formats/readers.h"
#include "rastrum/error.h"

namespace rastrum {
namespace assimp {
namespace {

constexpr unsigned kLeastSeconds = 5;
constexpr size_t kBytesPerSecond = size_t{512} << 10;

// Writes an Import as bytes, or reads it back, by one description of its fields.
template <bool kWriting>
class Wire {
 public:
  explicit Wire(std::string& bytes) : bytes_(bytes) {}

  template <class... Fields>
  void Pass(Fields&... fields) {
    (PassOne(fields), ...);
  }

 private:
  void PassBytes(void* place, size_t size) {
    if (size == 0) return;
    if constexpr (kWriting) {
      bytes_.append(static_cast<const char*>(place), size);
    } else {
      offset_ += bytes_.copy(static_cast<char*>(place), size, offset_);
    }
  }

  template <class T>
  void PassOne(T& field) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      PassBytes(&field, sizeof(T));
    } else {
      size_t size = field.size();
      Pass(size);
      field.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        PassBytes(field.data(), size * sizeof(field[0]));
      } else {
        for (auto& element : field) PassOne(element);
      }
    }
  }
  void PassOne(Import& x) { Pass(x.meshes, x.placements, x.materials, x.images, x.up, x.nesting); }
  void PassOne(Placement& x) { Pass(x.mesh, x.to_world, x.name); }
  void PassOne(ImportedMesh& x) { Pass(x.data, x.material); }
  void PassOne(MeshData& x) {
    Pass(x.topology, x.positions, x.normals, x.colors, x.uv0, x.indices);
  }
  void PassOne(ClassicMap& x) { Pass(x.named, x.file.name, x.scale, x.offset); }
  void PassOne(ClassicMaterial& x) {
    Pass(x.name, x.diffuse, x.specular, x.emissive, x.shininess, x.metallic, x.opacity);
    for (const auto map : kClassicMaps) Pass(x.*map);
  }

  std::string& bytes_;
  size_t offset_ = 0;
};

Import ImportSafely(LoadContext& context) {
  LoadLibrary(context);
  const auto work = [&context] {
    Import import = ImportModel(context);
    std::string bytes;
    Wire<true>(bytes).Pass(import);
    return bytes;
  };
  try {
    std::string bytes =
        RunInChildProcess(work, kLeastSeconds + context.bytes().size() / kBytesPerSecond,
                          context.options().limits.unpacked_bytes);
    Import import;
    Wire<false>(bytes).Pass(import);
    return import;
  } catch (const Error& error) {
    if (std::string_view(error.what()) == std::bad_alloc().what()) {
      context.Fail("Assimp needs more memory than there is, or than --max-unpacked-bytes allows");
    }
    context.Fail(fmt::format("Assimp could not read it: {}", Quoted(Trimmed(error.what()))));
  }
}

void FindImages(LoadContext& context, Import& import) {
  std::map<std::string, std::span<const std::byte>> embedded;
  for (const std::string& image : import.images) {
    embedded.emplace(fmt::format("*{}", embedded.size()), std::as_bytes(std::span(image)));
  }
  for (ClassicMaterial& material : import.materials) {
    for (const auto member : kClassicMaps) {
      NamedBytes& file = (material.*member).file;
      if (embedded.contains(file.name)) {
        file.bytes = embedded[file.name];
      } else if (!file.name.empty()) {
        file = context.OptionalSideFile("texture", file.name).value_or(NamedBytes{});
      }
    }
  }
}

Mesh FinishMesh(const LoadContext& context, MeshData mesh) {
  if (!std::all_of(mesh.positions.begin(), mesh.positions.end(), IsFinite)) {
    context.Fail("a vertex is not a finite position");
  }
  if (std::any_of(mesh.indices.begin(), mesh.indices.end(),
                  [&](uint32_t i) { return i >= mesh.positions.size(); })) {
    context.Fail("a vertex index is out of range");
  }
  for (Color& color : mesh.colors) color = SrgbToLinear(color);
  for (glm::vec2& uv : mesh.uv0) uv.y = 1 - uv.y;
  if (mesh.topology == Topology::kTriangles && !context.options().geometry_only) {
    CompleteNormals(mesh);
  } else {
    NormalizeOrDropNormals(mesh);
  }
  return Mesh(std::move(mesh));
}

}  // namespace
}  // namespace assimp

Scene ReadWithAssimp(LoadContext& context) {
  assimp::Import import = assimp::ImportSafely(context);
  context.CheckNesting(import.nesting);
  context.CheckObjects(import.placements.size());
  assimp::FindImages(context, import);
  Scene scene{.materials = ConvertMaterials(context, import.materials), .up = import.up};

  std::vector<Object> originals;
  for (assimp::ImportedMesh& mesh : import.meshes) {
    originals.push_back({assimp::FinishMesh(context, std::move(mesh.data))});
    if (scene.materials.at(mesh.material).name != AI_DEFAULT_MATERIAL_NAME ||
        scene.materials[mesh.material].base_color_map) {
      originals.back().material = mesh.material;
    }
  }
  for (const assimp::Placement& placement : import.placements) {
    const Object& original = originals.at(placement.mesh);
    scene.objects.push_back({original.mesh, placement.to_world, original.material, placement.name});
  }
  return scene;
}

}  // namespace rastrum
