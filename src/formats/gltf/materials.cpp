#include "formats/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/portable_math.h"
#include "formats/gltf/specular_glossiness.h"
#include "formats/gltf/uri.h"

namespace rastrum::gltf {
namespace {

// OpenGL's constants.
enum : size_t {
  kNearest = 9728,
  kLinear = 9729,
  kNearestMipmapNearest = 9984,
  kLinearMipmapNearest = 9985,
  kNearestMipmapLinear = 9986,
  kLinearMipmapLinear = 9987,
  kRepeat = 10497,
  kClampToEdge = 33071,
  kMirroredRepeat = 33648,
};

Wrap ReadWrap(Json json) {
  const size_t code = json.Size(kRepeat);
  if (code == kClampToEdge) return Wrap::kClamp;
  return code == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat;
}

Sampler ReadSampler(Json json) {
  Sampler sampler{.wrap_u = ReadWrap(json["wrapS"]), .wrap_v = ReadWrap(json["wrapT"])};
  if (json["magFilter"].Size(kLinear) == kNearest) sampler.magnify = Filter::kNearest;
  const size_t code = json["minFilter"].Size(kLinearMipmapLinear);
  if (code == kNearest || code == kNearestMipmapNearest || code == kNearestMipmapLinear) {
    sampler.minify = Filter::kNearest;
  }
  if (code == kNearest || code == kLinear) sampler.mip = MipFilter::kNone;
  if (code == kNearestMipmapNearest || code == kLinearMipmapNearest)
    sampler.mip = MipFilter::kNearest;
  return sampler;
}

// KHR_texture_transform: scale, rotate, then move. With v pointing down, a positive angle turns the
// coordinates anticlockwise as the image is seen.
glm::mat3x2 ReadUvTransform(Json json) {
  const double degrees = portable::Degrees(json["rotation"].Float(0));
  const auto sine = static_cast<float>(portable::SinDegrees(degrees));
  const auto cosine = static_cast<float>(portable::CosDegrees(degrees));
  const glm::vec2 scale = json["scale"].Vector(glm::vec2(1));
  return {glm::vec2(cosine, -sine) * scale.x, glm::vec2(sine, cosine) * scale.y,
          json["offset"].Vector(glm::vec2(0))};
}

// A mesh has two sets of coordinates. They are the file's first two unless `used` names others.
UvSets ChooseUvSets(const std::vector<size_t>& used) {
  if (std::ranges::all_of(used, [](size_t set) { return set < 2; })) return {0, 1};
  const auto other = std::ranges::find_if(used, [&](size_t set) { return set != used[0]; });
  return {used[0], other == used.end() ? 0 : *other};
}

}  // namespace

MaterialReader::MaterialReader(Asset& asset)
    : asset_(asset),
      file_materials_(asset.root()["materials"].Items()),
      textures_(asset.root()["textures"].Items()),
      samplers_(asset.root()["samplers"].Items()),
      images_(asset.root()["images"].Items()),
      uses_(file_materials_.size() + 1) {}

MaterialReader::Use MaterialReader::UseMaterial(Json index) {
  const size_t i = index.OptionalIndex(file_materials_.size()).value_or(file_materials_.size());
  std::optional<Use>& use = uses_[i];
  // Reading an absent value gives every default.
  return use ? *use : use.emplace(Read(index ? file_materials_[i] : index));
}

MaterialReader::Use MaterialReader::Read(Json json) {
  const size_t index = materials_.size();
  const Json extensions = json["extensions"];
  Material& material = materials_.emplace_back();
  material.name = json["name"].String("");
  material.double_sided = json["doubleSided"].Bool(false);
  material.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
  if (const Json mode = json["alphaMode"]) {
    material.alpha_mode = static_cast<AlphaMode>(mode.Choice({"OPAQUE", "MASK", "BLEND"}));
  }
  material.alpha_cutoff = json["alphaCutoff"].Float(0.5F);

  const size_t first_map = pending_.size();
  std::vector<size_t> sets;
  const Json gloss = extensions["KHR_materials_pbrSpecularGlossiness"];
  if (gloss && !material.unlit) {
    material.base_color = gloss["diffuseFactor"].Vector(kWhite);
    ReadMap(gloss["diffuseTexture"], &Material::base_color_map, Encoding::kSrgb, sets);
    ReadMap(gloss["specularGlossinessTexture"], &Material::metallic_roughness_map, Encoding::kSrgb,
            sets);
    specular_glossiness_.emplace_back(index, glm::vec4(gloss["specularFactor"].Vector(glm::vec3(1)),
                                                       gloss["glossinessFactor"].Float(1)));
  } else {
    const Json pbr = json["pbrMetallicRoughness"];
    material.base_color = pbr["baseColorFactor"].Vector(kWhite);
    material.metallic = pbr["metallicFactor"].Float(1);
    material.roughness = pbr["roughnessFactor"].Float(1);
    ReadMap(pbr["baseColorTexture"], &Material::base_color_map, Encoding::kSrgb, sets);
    if (!material.unlit) {
      ReadMap(pbr["metallicRoughnessTexture"], &Material::metallic_roughness_map, Encoding::kLinear,
              sets);
    }
  }
  if (!material.unlit) {
    material.normal_scale = json["normalTexture"]["scale"].Float(1);
    material.occlusion_strength = json["occlusionTexture"]["strength"].Float(1);
    material.emissive = json["emissiveFactor"].Vector(glm::vec3(0)) *
                        extensions["KHR_materials_emissive_strength"]["emissiveStrength"].Float(1);
    ReadMap(json["normalTexture"], &Material::normal_map, Encoding::kLinear, sets);
    ReadMap(json["occlusionTexture"], &Material::occlusion_map, Encoding::kLinear, sets);
    ReadMap(json["emissiveTexture"], &Material::emissive_map, Encoding::kSrgb, sets);
  }

  const UvSets uv_sets = ChooseUvSets(sets);
  for (size_t i = sets.size(); i-- > 0;) {
    (material.*pending_[first_map + i].map).uv_set = sets[i] == uv_sets[0] ? 0 : 1;
    if (sets[i] == uv_sets[0] || sets[i] == uv_sets[1]) continue;
    asset_.context().Warn(fmt::format(
        "a texture is left out: TEXCOORD_{} is its material's third set of coordinates", sets[i]));
    pending_.erase(pending_.begin() + static_cast<ptrdiff_t>(first_map + i));
  }
  return {index, uv_sets};
}

// Fills in all of the newest material's `map` but the texture and the set, which joins `sets`.
void MaterialReader::ReadMap(Json info, TextureMap Material::*map, Encoding encoding,
                             std::vector<size_t>& sets) {
  if (!info) return;
  const size_t index = info["index"].Index(textures_.size());
  const Json texture = textures_[index];
  const Json webp = texture["extensions"]["EXT_texture_webp"]["source"];
  const Json source = webp ? webp : texture["source"];
  if (!source) {
    asset_.context().Warn(
        fmt::format("textures[{}] is left out: it has no PNG, JPEG or WebP image", index));
    return;
  }
  TextureMap& settings = materials_.back().*map;
  if (const Json sampler = texture["sampler"]) {
    settings.sampler = ReadSampler(samplers_[sampler.Index(samplers_.size())]);
  }
  const Json transform = info["extensions"]["KHR_texture_transform"];
  settings.uv_transform = ReadUvTransform(transform);
  sets.push_back(transform["texCoord"].Size(info["texCoord"].Size(0)));
  pending_.push_back({materials_.size() - 1, map, source.Index(images_.size()), encoding});
}

NamedBytes MaterialReader::ImageBytes(size_t index) {
  const Json image = images_[index];
  const std::string name = fmt::format("images[{}]", index);
  if (const Json view = image["bufferView"]) return {asset_.ViewAt(view).bytes(), name};
  if (asset_.context().options().geometry_only && IsDataUri(image["uri"].String())) return {};
  std::optional<NamedBytes> file = asset_.Fetch(image["uri"], "texture", /*required=*/false);
  if (file && file->name.empty()) file->name = name;
  return file.value_or(NamedBytes{});
}

std::vector<Material> MaterialReader::Finish() {
  std::map<size_t, NamedBytes> files;
  std::vector<TextureSource> sources;
  for (const PendingMap& pending : pending_) {
    if (!files.contains(pending.image)) files[pending.image] = ImageBytes(pending.image);
    sources.push_back({files[pending.image], pending.encoding});
  }
  const std::vector<Texture> textures = asset_.context().LoadTextures(sources);
  for (size_t i = 0; i < textures.size(); ++i) {
    (materials_[pending_[i].material].*pending_[i].map).texture = textures[i];
  }

  SpecularGlossinessConverter converter(asset_.context());
  for (const auto& [material, factors] : specular_glossiness_) {
    converter.Convert(materials_[material], factors);
  }
  return std::move(materials_);
}

}  // namespace rastrum::gltf
