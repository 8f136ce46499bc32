#include "formats/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/portable_math.h"
#include "formats/ascii.h"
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

std::optional<size_t> FindVariant(Asset& asset) {
  const std::string& wanted = asset.context().options().variant;
  if (wanted.empty()) return std::nullopt;
  const auto variants = asset.root()["extensions"]["KHR_materials_variants"]["variants"].Items();
  std::string names;
  for (size_t i = 0; i < variants.size(); ++i) {
    const std::string_view name = variants[i]["name"].String("");
    if (name == wanted) return i;
    names += (i == 0 ? "" : ", ") + Quoted(name);
  }
  asset.context().Fail(fmt::format("there is no variant {}: the file has {}", Quoted(wanted),
                                   names.empty() ? "none" : names));
}

}  // namespace

MaterialReader::MaterialReader(Asset& asset)
    : asset_(asset),
      file_materials_(asset.root()["materials"].Items()),
      textures_(asset.root()["textures"].Items()),
      samplers_(asset.root()["samplers"].Items()),
      images_(asset.root()["images"].Items()),
      uses_(file_materials_.size() + 1),
      variant_(FindVariant(asset)) {}

MaterialReader::Use MaterialReader::UseMaterialOf(Json primitive) {
  Json index = primitive["material"];
  if (variant_) {
    for (const Json mapping :
         primitive["extensions"]["KHR_materials_variants"]["mappings"].Items()) {
      for (const Json variant : mapping["variants"].Items()) {
        if (variant.Size() == *variant_) index = mapping["material"];
      }
    }
  }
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
    // With an infinite index of refraction, the specular colour is the reflectance.
    material.ior = 0;
    material.specular_color = gloss["specularFactor"].Vector(glm::vec3(1));
    material.roughness = 1 - gloss["glossinessFactor"].Float(1);
    for (const auto map : {&Material::specular_color_map, &Material::glossiness_map}) {
      ReadMap(gloss["specularGlossinessTexture"], map, Encoding::kSrgb, sets);
    }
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
    if (!gloss) ReadExtensions(extensions, sets);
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

void MaterialReader::ReadExtensions(Json extensions, std::vector<size_t>& sets) {
  Material& material = materials_.back();
  const auto read_color = [&](Json info, TextureMap Material::*map) {
    ReadMap(info, map, Encoding::kSrgb, sets);
  };
  const auto read_data = [&](Json info, TextureMap Material::*map) {
    ReadMap(info, map, Encoding::kLinear, sets);
  };
  material.ior = extensions["KHR_materials_ior"]["ior"].Float(1.5F);

  const Json specular = extensions["KHR_materials_specular"];
  material.specular = specular["specularFactor"].Float(1);
  material.specular_color = specular["specularColorFactor"].Vector(glm::vec3(1));
  read_data(specular["specularTexture"], &Material::specular_map);
  read_color(specular["specularColorTexture"], &Material::specular_color_map);

  const Json coat = extensions["KHR_materials_clearcoat"];
  material.clearcoat = coat["clearcoatFactor"].Float(0);
  material.clearcoat_roughness = coat["clearcoatRoughnessFactor"].Float(0);
  material.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].Float(1);
  read_data(coat["clearcoatTexture"], &Material::clearcoat_map);
  read_data(coat["clearcoatRoughnessTexture"], &Material::clearcoat_roughness_map);
  read_data(coat["clearcoatNormalTexture"], &Material::clearcoat_normal_map);

  const Json sheen = extensions["KHR_materials_sheen"];
  material.sheen_color = sheen["sheenColorFactor"].Vector(glm::vec3(0));
  material.sheen_roughness = sheen["sheenRoughnessFactor"].Float(0);
  read_color(sheen["sheenColorTexture"], &Material::sheen_color_map);
  // Alpha is linear either way, and this shares the texture with the colour.
  read_color(sheen["sheenRoughnessTexture"], &Material::sheen_roughness_map);

  const Json transmission = extensions["KHR_materials_transmission"];
  material.transmission = transmission["transmissionFactor"].Float(0);
  read_data(transmission["transmissionTexture"], &Material::transmission_map);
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
  return std::move(materials_);
}

}  // namespace rastrum::gltf
