#include "formats/gltf/specular_glossiness.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/parallel.h"

namespace rastrum::gltf {
namespace {

constexpr float kDielectric = 0.04F;  // the specular reflectance of what is not metal
constexpr size_t kRowsPerTask = 16;

float Brightness(glm::vec3 color) {
  return std::sqrt(glm::dot(color * color, glm::vec3(0.299F, 0.587F, 0.114F)));
}

// Not a number gives 0.
float Saturate(float value) { return value > 0 ? std::min(value, 1.F) : 0; }

// The base colour and, in w, the metalness that reflect as much light in each way. The two
// equations diffuse = base (1 - F0) (1 - metal) and specular = mix(F0, base, metal) make a
// quadratic.
glm::vec4 SolveMetallic(glm::vec3 diffuse, glm::vec3 specular) {
  constexpr float kTiny = 1e-6F;
  diffuse *= (1 - std::max({specular.r, specular.g, specular.b})) / (1 - kDielectric);
  const float brightness = Brightness(specular);
  const float b = Brightness(diffuse) + brightness - 2 * kDielectric;
  const float c = std::min(kDielectric - brightness, 0.F);
  const float metal =
      c == 0 ? 0 : Saturate((std::sqrt(b * b - 4 * kDielectric * c) - b) / (2 * kDielectric));
  const glm::vec3 base =
      glm::mix(diffuse / std::max(1 - metal, kTiny),
               (specular - kDielectric * (1 - metal)) / std::max(metal, kTiny), metal * metal);
  return {Saturate(base.r), Saturate(base.g), Saturate(base.b), metal};
}

uint8_t ToByte(float value) { return static_cast<uint8_t>(std::lrint(Saturate(value) * 255)); }

uint8_t ToSrgbByte(float linear) {
  constexpr int kSteps = 8192;
  static const auto kTable = [] {
    std::array<uint8_t, kSteps + 1> table{};
    uint8_t byte = 0;
    for (int i = 0; i <= kSteps; ++i) {
      const float value = static_cast<float>(i) / kSteps;
      while (byte < 255 && 2 * value > SrgbByteToLinear(byte) + SrgbByteToLinear(byte + 1)) ++byte;
      table[i] = byte;
    }
    return table;
  }();
  return kTable[std::lrint(linear * kSteps)];
}

// The texel of `texture` under pixel (x, y) of `grid`.
Color TexelUnder(const Texture& texture, const Image& grid, int x, int y) {
  if (!texture) return kWhite;
  const Image& image = texture.image();
  const Rgba8 texel = image(x * image.width() / grid.width(), y * image.height() / grid.height());
  return {SrgbByteToLinear(texel.r), SrgbByteToLinear(texel.g), SrgbByteToLinear(texel.b),
          static_cast<float>(texel.a) / 255};
}

}  // namespace

const SpecularGlossinessConverter::Baked& SpecularGlossinessConverter::Bake(const Inputs& inputs) {
  for (const Baked& baked : baked_) {
    if (baked.inputs == inputs) return baked;
  }
  int width = 1;
  int height = 1;
  for (const Texture& texture : {inputs.diffuse_map, inputs.specular_map}) {
    if (!texture) continue;
    width = std::max(width, texture.image().width());
    height = std::max(height, texture.image().height());
  }
  context_.AddTexturePixels(uint64_t{2} * width * height);

  Image base_color = Image::Uninitialized(width, height);
  Image metallic_roughness = Image::Uninitialized(width, height);
  ParallelForRanges(height, kRowsPerTask, [&](size_t begin, size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      for (int x = 0; x < width; ++x) {
        const Color diffuse = TexelUnder(inputs.diffuse_map, base_color, x, y);
        const Color specular = inputs.specular * TexelUnder(inputs.specular_map, base_color, x, y);
        const glm::vec4 solved = SolveMetallic(inputs.diffuse * glm::vec3(diffuse), specular);
        base_color(x, y) = {ToSrgbByte(solved.r), ToSrgbByte(solved.g), ToSrgbByte(solved.b),
                            ToByte(diffuse.a)};
        metallic_roughness(x, y) = {255, ToByte(1 - specular.w), ToByte(solved.w), 255};
      }
    }
  });
  baked_.push_back({inputs, Texture(std::move(base_color), Encoding::kSrgb),
                    Texture(std::move(metallic_roughness), Encoding::kLinear)});
  return baked_.back();
}

void SpecularGlossinessConverter::Convert(Material& material, glm::vec4 factors) {
  TextureMap& diffuse = material.base_color_map;
  TextureMap& specular = material.metallic_roughness_map;
  const float alpha = material.base_color.a;

  // The factors are enough where metalness is the same all over.
  if (!specular && (!diffuse || Brightness(factors) <= kDielectric)) {
    const glm::vec4 solved = SolveMetallic(material.base_color, factors);
    material.base_color = {glm::vec3(solved), alpha};
    material.metallic = solved.w;
    material.roughness = Saturate(1 - factors.w);
    return;
  }

  // Maps that are laid out differently cannot be combined, and the diffuse map then stays as it is.
  const bool apart =
      diffuse && specular &&
      (diffuse.uv_set != specular.uv_set || diffuse.uv_transform != specular.uv_transform);
  const Baked& baked =
      Bake({apart ? Texture() : diffuse.texture, specular.texture, material.base_color, factors});
  if (!diffuse) diffuse = specular;
  if (!specular) specular = diffuse;
  specular.texture = baked.metallic_roughness;
  material.metallic = material.roughness = 1;
  if (apart) return;
  diffuse.texture = baked.base_color;
  material.base_color = {1, 1, 1, alpha};
}

}  // namespace rastrum::gltf
