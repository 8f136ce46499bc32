#include "formats/assimp_import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum::assimp {
namespace {

void* Library() {
  static void* const kLibrary = dlopen(RASTRUM_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  return kLibrary;
}

#define ASSIMP(function) reinterpret_cast<decltype(&(function))>(dlsym(Library(), #function))

struct OpenFile : aiFile {
  explicit OpenFile(std::span<const std::byte> contents) : aiFile{}, bytes(contents) {
    TellProc = [](aiFile* file) { return Of(file).offset; };
    FileSizeProc = [](aiFile* file) { return Of(file).bytes.size(); };
    ReadProc = [](aiFile* file, char* buffer, size_t size, size_t count) {
      OpenFile& open = Of(file);
      count = size == 0 ? 0 : std::min(count, (open.bytes.size() - open.offset) / size);
      open.offset += AsText(open.bytes).copy(buffer, count * size, open.offset);
      return count;
    };
    SeekProc = [](aiFile* file, size_t place, aiOrigin origin) {
      OpenFile& open = Of(file);
      if (origin != aiOrigin_SET) place += origin == aiOrigin_CUR ? open.offset : open.bytes.size();
      if (place > open.bytes.size()) return aiReturn_FAILURE;
      open.offset = place;
      return aiReturn_SUCCESS;
    };
  }
  static OpenFile& Of(aiFile* file) { return *static_cast<OpenFile*>(file); }

  std::span<const std::byte> bytes;
  size_t offset = 0;
};

struct Files : aiFileIO {
  explicit Files(LoadContext& load)
      : aiFileIO{},
        context(load),
        model(fmt::format("{}.{}", std::filesystem::path(load.name()).stem().string(),
                          load.format())) {
    CloseProc = [](aiFileIO* /*files*/, aiFile* file) { delete &OpenFile::Of(file); };
    OpenProc = [](aiFileIO* io, const char* name, const char* /*mode*/) -> aiFile* {
      Files& files = *static_cast<Files*>(io);
      try {
        return new OpenFile(name == files.model
                                ? files.context.bytes()
                                : files.context.RequireSideFile("file", name).bytes);
      } catch (const Error&) {
        return nullptr;
      }
    };
  }

  LoadContext& context;
  std::string model;
};

ImportedMesh CopyMesh(const aiMesh& mesh) {
  const auto copy = [&mesh](const auto* from, auto& to, const auto& convert) {
    if (from != nullptr)
      std::transform(from, from + mesh.mNumVertices, std::back_inserter(to), convert);
  };
  const auto vector = [](const aiVector3D& v) { return glm::vec3(v.x, v.y, v.z); };
  MeshData data;
  copy(mesh.mVertices, data.positions, vector);
  copy(mesh.mNormals, data.normals, vector);
  copy(mesh.mTextureCoords[0], data.uv0, [](const aiVector3D& v) { return glm::vec2(v.x, v.y); });
  copy(mesh.mColors[0], data.colors, [](const aiColor4D& c) { return Color(c.r, c.g, c.b, 1); });

  const unsigned corners = mesh.mNumFaces > 0 ? mesh.mFaces[0].mNumIndices : 1;
  if (corners < 3) data.topology = corners == 2 ? Topology::kLines : Topology::kPoints;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices == corners)
      data.indices.insert(data.indices.end(), face.mIndices, face.mIndices + corners);
  }
  return {std::move(data), mesh.mMaterialIndex};
}

class MaterialReader {
 public:
  MaterialReader(const aiScene& scene, const aiMaterial& material)
      : scene_(scene), material_(material) {}

  ClassicMaterial Read() const {
    return {.name = Text(AI_MATKEY_NAME),
            .diffuse = Values<glm::vec3>(AI_MATKEY_COLOR_DIFFUSE),
            .specular = Values<glm::vec3>(AI_MATKEY_COLOR_SPECULAR),
            .emissive = Values<glm::vec3>(AI_MATKEY_COLOR_EMISSIVE),
            .shininess = Values<float>(AI_MATKEY_SHININESS),
            .metallic = Values<float>(AI_MATKEY_METALLIC_FACTOR),
            .opacity = Values<float>(AI_MATKEY_OPACITY).value_or(1),
            .diffuse_map = Map(aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR),
            .emissive_map = Map(aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR),
            .opacity_map = Map(aiTextureType_OPACITY),
            .bump_map = Map(aiTextureType_NORMALS, aiTextureType_HEIGHT),
            .roughness_map = Map(aiTextureType_DIFFUSE_ROUGHNESS),
            .metallic_map = Map(aiTextureType_METALNESS)};
  }

 private:
  std::string Text(const char* key, unsigned type, unsigned index) const {
    aiString text;
    ASSIMP(aiGetMaterialString)(&material_, key, type, index, &text);
    return text.C_Str();
  }

  template <class T>
  std::optional<T> Values(const char* key, unsigned type, unsigned index) const {
    T values{};
    unsigned count = sizeof(T) / 4;  // of floats
    const aiReturn result = ASSIMP(aiGetMaterialFloatArray)(
        &material_, key, type, index, reinterpret_cast<float*>(&values), &count);
    return result == aiReturn_SUCCESS ? std::optional(values) : std::nullopt;
  }

  ClassicMap Map(aiTextureType type, aiTextureType second_choice = aiTextureType_NONE) const {
    if (Text(AI_MATKEY_TEXTURE(type, 0)).empty()) type = second_choice;
    ClassicMap map{.file = {.name = Text(AI_MATKEY_TEXTURE(type, 0))}};
    map.named = !map.file.name.empty();
    if (!map.named) return map;
    if (const int image = scene_.GetEmbeddedTextureAndIndex(map.file.name.c_str()).second;
        image >= 0) {
      map.file.name = fmt::format("*{}", image);
    }
    if (const auto shift_and_scale = Values<glm::vec4>(AI_MATKEY_UVTRANSFORM(type, 0))) {
      map.offset = {shift_and_scale->x, shift_and_scale->y};
      map.scale = {shift_and_scale->z, shift_and_scale->w};
    }
    return map;
  }

  const aiScene& scene_;
  const aiMaterial& material_;
};

std::string EncodedImage(const aiTexture& texture) {
  if (texture.mHeight == 0) return {reinterpret_cast<const char*>(texture.pcData), texture.mWidth};
  Image image(static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight));
  std::transform(texture.pcData, texture.pcData + image.values().size(), image.values().begin(),
                 [](const aiTexel& texel) {
                   return Rgba8{texel.r, texel.g, texel.b, texel.a};
                 });
  return std::string(AsText(EncodeImage(image, "png")));
}

void PlaceNodes(const aiNode& root, Import& import) {
  std::vector<std::tuple<const aiNode*, glm::dmat4, uint64_t>> pending = {
      {&root, glm::dmat4(1), 1}};
  while (!pending.empty()) {
    const auto [node, parent_to_world, depth] = pending.back();
    pending.pop_back();
    import.nesting = std::max(import.nesting, depth);
    glm::dmat4 to_parent;
    for (int i = 0; i < 16; ++i) to_parent[i / 4][i % 4] = node->mTransformation[i % 4][i / 4];
    const glm::dmat4 to_world = parent_to_world * to_parent;
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
      import.placements.push_back({mesh, to_world, node->mName.C_Str()});
    }
    for (unsigned child = node->mNumChildren; child-- > 0;) {
      pending.emplace_back(node->mChildren[child], to_world, depth + 1);
    }
  }
}

// Assimp turns most formats so that +Y is up. For FBX, it only passes the file's axis on.
glm::dvec3 UpOf(const aiScene& scene) {
  int32_t axis = 1;
  int32_t sign = 1;
  if (scene.mMetaData != nullptr) {
    scene.mMetaData->Get("UpAxis", axis);
    scene.mMetaData->Get("UpAxisSign", sign);
  }
  glm::dvec3 up(0);
  up[std::clamp(axis, 0, 2)] = sign < 0 ? -1 : 1;
  return up;
}

}  // namespace

void LoadLibrary(const LoadContext& context) {
  if (Library() != nullptr) return;
  context.Fail("this format needs Assimp, and " RASTRUM_ASSIMP_LIBRARY
               " cannot be loaded: install libassimp5");
}

Import ImportModel(LoadContext& context) {
  Files files(context);
  aiPropertyStore* settings = ASSIMP(aiCreatePropertyStore)();
  ASSIMP(aiSetImportPropertyInteger)(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
  // The process ends soon, so nothing is released.
  const aiScene* scene = ASSIMP(aiImportFileExWithProperties)(
      files.model.c_str(),
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
          aiProcess_JoinIdenticalVertices,
      &files, settings);
  if (scene == nullptr || scene->mRootNode == nullptr) throw Error(ASSIMP(aiGetErrorString)());

  Import import{.up = UpOf(*scene)};
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
    import.meshes.push_back(CopyMesh(*mesh));
  for (const aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials)) {
    import.materials.push_back(MaterialReader(*scene, *material).Read());
  }
  for (const aiTexture* texture : std::span(scene->mTextures, scene->mNumTextures)) {
    import.images.push_back(EncodedImage(*texture));
  }
  PlaceNodes(*scene->mRootNode, import);
  return import;
}

}  // namespace rastrum::assimp
