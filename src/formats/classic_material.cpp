#include "formats/classic_material.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <tuple>

#include "core/parallel.h"

namespace rastrum {
namespace {

// In the order of kClassicMaps.
enum Slot { kDiffuse, kEmissive, kOpacity, kBump, kNormal, kRoughness, kMetallic, kSlots };

constexpr int kAlpha = 3;
constexpr int kGrey = 4;

// Black to white in a height map rises by this much of the map's width.
constexpr float kBumpDepth = 0.01F;

uint8_t ToByte(float value) { return static_cast<uint8_t>(std::lround(255 * value)); }

// Anything that is not a number counts as 0.
float Saturate(float value) { return value > 0 ? std::min(value, 1.F) : 0; }

glm::vec3 ToLinear(const glm::vec3& color) {
  return SrgbToLinear(Color(Saturate(color.r), Saturate(color.g), Saturate(color.b), 1));
}

uint8_t ChannelOf(const Rgba8& texel, int channel) {
  if (channel == kGrey)
    return static_cast<uint8_t>((54 * texel.r + 183 * texel.g + 19 * texel.b) >> 8);
  return std::array{texel.r, texel.g, texel.b, texel.a}[channel];
}

const Image* ImageOf(const Texture& texture) { return texture ? &texture.image() : nullptr; }

// The texel under (x, y) of an image of `size`; white if there is no image.
Rgba8 TexelAt(const Image* image, int x, int y, glm::ivec2 size) {
  if (image == nullptr) return {255, 255, 255, 255};
  return (*image)(x * image->width() / size.x, y * image->height() / size.y);
}

// A texture of texel(x, y, size), large enough for both `a` and `b`.
template <class Texel>
Texture Draw(LoadContext& context, const Image* a, const Image* b, Encoding encoding,
             const Texel& texel) {
  glm::ivec2 size(1);
  for (const Image* image : {a, b}) {
    if (image != nullptr) size = glm::max(size, {image->width(), image->height()});
  }
  context.AddTexturePixels(static_cast<uint64_t>(size.x) * size.y);
  Image drawn = Image::Uninitialized(size.x, size.y);
  ParallelFor(size.y, [&](size_t row, int /*worker*/) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < size.x; ++x) drawn(x, y) = texel(x, y, size);
  });
  return Texture(std::move(drawn), encoding);
}

// Tangent-space normals are mostly blue, which heights never are.
bool HoldsNormals(const Image& image) {
  int64_t blueness = 0;
  for (const Rgba8& texel : image.values()) blueness += texel.b - std::max(texel.r, texel.g) - 32;
  return blueness > 0;
}

// Cut-outs have partial alpha only along their edges.
AlphaMode AlphaModeOf(const Image& image) {
  size_t clear = 0;
  size_t partial = 0;
  for (const Rgba8& texel : image.values()) {
    clear += texel.a < 16 ? 1 : 0;
    partial += texel.a >= 16 && texel.a < 240 ? 1 : 0;
  }
  if (clear + partial == 0) return AlphaMode::kOpaque;
  return partial * 4 < clear && partial * 16 < image.values().size() ? AlphaMode::kMask
                                                                     : AlphaMode::kBlend;
}

TextureMap Place(const Texture& texture, const ClassicMap& map) {
  if (!texture) return {};
  return {.texture = texture,
          .sampler = map.sampler,
          .uv_transform = {
              {map.scale.x, 0}, {0, map.scale.y}, {map.offset.x, 1 - map.scale.y - map.offset.y}}};
}

// Makes each derived texture once, however many materials need it.
class Converter {
 public:
  explicit Converter(LoadContext& context) : context_(context) {}

  Material Convert(const ClassicMaterial& classic, std::span<const Texture> textures) {
    Material material{.name = classic.name};
    SetBaseColor(classic, textures, material);
    SetFinish(classic, textures, material);

    material.emissive_map = Place(textures[kEmissive], classic.emissive_map);
    material.emissive = ToLinear(classic.emissive.value_or(glm::vec3(0)));
    if (material.emissive_map && material.emissive == glm::vec3(0))
      material.emissive = glm::vec3(1);

    const Slot slot = textures[kNormal] ? kNormal : kBump;
    if (textures[slot]) {
      const ClassicMap& map = classic.*kClassicMaps[slot];
      material.normal_map =
          Place(slot == kNormal ? textures[slot] : NormalsOf(textures[slot], map), map);
      material.normal_scale = map.strength;
    }
    return material;
  }

 private:
  struct Derived {
    Texture texture{};
    AlphaMode alpha_mode = AlphaMode::kOpaque;
  };
  Derived& Cached(Slot slot, const Image* a, const Image* b, std::optional<int> channel_a,
                  std::optional<int> channel_b = {}) {
    return cache_[{slot, a, b, channel_a.value_or(-1), channel_b.value_or(-1)}];
  }

  void SetBaseColor(const ClassicMaterial& classic, std::span<const Texture> textures,
                    Material& material) {
    // Some writers give black when they mean "only the texture".
    const bool mapped = classic.diffuse_map.named;
    const bool given = classic.diffuse && !(mapped && *classic.diffuse == glm::vec3(0));
    const glm::vec3 plain(textures[kDiffuse] ? 1 : 0.8F);
    material.base_color =
        Color(ToLinear(given ? *classic.diffuse : plain), Saturate(classic.opacity));
    material.base_color_map = Place(textures[kDiffuse], classic.diffuse_map);

    if (const Image* mask = ImageOf(textures[kOpacity])) {
      const Image* color = ImageOf(textures[kDiffuse]);
      Derived& merged = Cached(kOpacity, color, mask, classic.opacity_map.channel);
      if (!merged.texture) {
        const bool has_alpha = AlphaModeOf(*mask) != AlphaMode::kOpaque;
        const int channel =
            classic.opacity_map.channel.value_or(has_alpha || mask == color ? kAlpha : kGrey);
        merged.texture =
            Draw(context_, color, mask, Encoding::kSrgb, [&](int x, int y, glm::ivec2 size) {
              Rgba8 texel = TexelAt(color, x, y, size);
              texel.a = ChannelOf(TexelAt(mask, x, y, size), channel);
              return texel;
            });
        merged.alpha_mode = AlphaModeOf(merged.texture.image());
      }
      material.base_color_map =
          Place(merged.texture, color != nullptr ? classic.diffuse_map : classic.opacity_map);
      material.alpha_mode = merged.alpha_mode;
    }
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::kBlend;
  }

  void SetFinish(const ClassicMaterial& classic, std::span<const Texture> textures,
                 Material& material) {
    // The roughness whose highlight is as wide (Walter et al., 2007).
    if (classic.shininess >= 0.F)
      material.roughness = std::sqrt(std::sqrt(2 / (*classic.shininess + 2)));
    if (classic.specular == glm::vec3(0)) material.roughness = 1;
    material.roughness = Saturate(classic.roughness.value_or(material.roughness));
    material.metallic = Saturate(classic.metallic.value_or(0));

    const Image* rough = ImageOf(textures[kRoughness]);
    const Image* metal = ImageOf(textures[kMetallic]);
    if (rough == nullptr && metal == nullptr) return;
    if (rough != nullptr) material.roughness = 1;
    if (metal != nullptr) material.metallic = 1;
    const std::optional<int> rough_channel = classic.roughness_map.channel;
    const std::optional<int> metal_channel = classic.metallic_map.channel;
    Texture& merged = Cached(kRoughness, rough, metal, rough_channel, metal_channel).texture;
    if (!merged) {
      merged = Draw(context_, rough, metal, Encoding::kLinear, [&](int x, int y, glm::ivec2 size) {
        return Rgba8{255, ChannelOf(TexelAt(rough, x, y, size), rough_channel.value_or(kGrey)),
                     ChannelOf(TexelAt(metal, x, y, size), metal_channel.value_or(kGrey)), 255};
      });
    }
    material.metallic_roughness_map =
        Place(merged, rough != nullptr ? classic.roughness_map : classic.metallic_map);
  }

  Texture NormalsOf(const Texture& bumps, const ClassicMap& map) {
    const Image& image = bumps.image();
    Texture& normals = Cached(kBump, &image, nullptr, map.channel).texture;
    if (!normals && HoldsNormals(image)) normals = bumps;
    if (normals) return normals;
    normals =
        Draw(context_, &image, nullptr, Encoding::kLinear, [&](int x, int y, glm::ivec2 size) {
          const auto height = [&](int dx, int dy) -> float {
            return ChannelOf(image((x + dx + size.x) % size.x, (y + dy + size.y) % size.y),
                             map.channel.value_or(kGrey));
          };
          const float steepness = kBumpDepth * static_cast<float>(size.x) / (2 * 255);
          const glm::vec2 fall(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1));
          const glm::vec3 normal = glm::normalize(glm::vec3(fall * steepness, 1)) * 0.5F + 0.5F;
          return Rgba8{ToByte(normal.x), ToByte(normal.y), ToByte(normal.z), 255};
        });
    return normals;
  }

  LoadContext& context_;
  std::map<std::tuple<Slot, const Image*, const Image*, int, int>, Derived> cache_;
};

}  // namespace

std::vector<Material> ConvertMaterials(LoadContext& context,
                                       std::span<const ClassicMaterial> materials) {
  std::vector<TextureSource> sources;
  for (const ClassicMaterial& material : materials) {
    for (int slot = 0; slot < kSlots; ++slot) {
      sources.push_back({(material.*kClassicMaps[slot]).file,
                         slot <= kOpacity ? Encoding::kSrgb : Encoding::kLinear});
    }
  }
  const std::vector<Texture> textures = context.LoadTextures(sources);

  // Where nothing at all could be seen, the writer took opacity for transparency.
  const bool inverted =
      std::all_of(materials.begin(), materials.end(),
                  [](const ClassicMaterial& material) { return material.opacity == 0; });
  Converter converter(context);
  std::vector<Material> converted;
  for (ClassicMaterial material : materials) {
    if (inverted) material.opacity = 1;
    converted.push_back(converter.Convert(
        material, std::span(textures).subspan(kSlots * converted.size(), kSlots)));
  }
  return converted;
}

Texture FlattenOver(LoadContext& context, const Texture& top, const glm::vec3& under) {
  const Image* image = ImageOf(top);
  if (image == nullptr || AlphaModeOf(*image) == AlphaMode::kOpaque) return top;
  return Draw(context, image, nullptr, Encoding::kSrgb, [&](int x, int y, glm::ivec2 /*size*/) {
    const Rgba8 texel = (*image)(x, y);
    const glm::vec4 over = glm::vec4(texel.r, texel.g, texel.b, texel.a) / 255.F;
    const glm::vec3 color = glm::mix(under, glm::vec3(over), over.a);
    return Rgba8{ToByte(color.r), ToByte(color.g), ToByte(color.b), 255};
  });
}

}  // namespace rastrum
