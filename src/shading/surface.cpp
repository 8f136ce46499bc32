#include "shading/surface.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/parallel.h"
#include "core/portable_math.h"

namespace rastrum {
namespace {

glm::vec3 UnitOr(const glm::vec3& direction, const glm::vec3& otherwise) {
  return glm::length(direction) > 0 ? glm::normalize(direction) : otherwise;
}

LightUniforms UniformsOf(const Light& light) {
  const auto cosine = [](float radians) {
    return static_cast<float>(portable::CosDegrees(portable::Degrees(radians)));
  };
  const float outer = cosine(light.outer_cone_radians);
  const float cone_scale = 1 / std::max(cosine(light.inner_cone_radians) - outer, 0.001F);
  return {.type = light.type,
          .radiance = light.color * light.intensity,
          .position = light.position,
          .backwards = -UnitOr(light.direction, {0, 0, -1}),
          .inverse_range_squared = light.range > 0 ? 1 / (light.range * light.range) : 0,
          .cone_scale = cone_scale,
          .cone_offset = -outer * cone_scale};
}

std::array<const TextureMap*, 5> MapsOf(const Material& material) {
  return {&material.base_color_map, &material.metallic_roughness_map, &material.normal_map,
          &material.occlusion_map, &material.emissive_map};
}

Surface MakeSurface(Shading shading, Material material, const Lighting& lighting) {
  const bool has_ambient =
      lighting.ambient.sky != glm::vec3(0) || lighting.ambient.ground != glm::vec3(0);
  const bool per_pixel = shading == Shading::kBlinnPhong || shading == Shading::kPbr;
  if (shading != Shading::kPbr) material.metallic_roughness_map = {};
  if (shading != Shading::kPbr || !has_ambient) material.occlusion_map = {};
  if (!per_pixel) material.normal_map = {};
  if (shading == Shading::kUnlit || material.emissive == glm::vec3(0)) material.emissive_map = {};
  for (const TextureMap* map : MapsOf(material)) {
    if (*map) map->texture.mip_chain();
  }

  const double alpha = portable::Pow(std::max(material.roughness, kLeastRoughness), 2);
  const double shininess = std::clamp(2 / (alpha * alpha) - 2, 1.0, 2048.0);
  Surface surface{.material = std::move(material),
                  .lights = {},
                  .ambient = lighting.ambient,
                  .tone_map = lighting.tone_map,
                  .has_ambient = has_ambient,
                  .shininess = static_cast<float>(shininess),
                  .least_shiny_cosine_squared =
                      static_cast<float>(portable::Pow(1e-4 / (shininess + 8), 2 / shininess))};
  surface.ambient.up = UnitOr(surface.ambient.up, {0, 1, 0});
  for (const Light& light : lighting.lights) surface.lights.push_back(UniformsOf(light));
  return surface;
}

BoundShader BindColor(const Color& tint, const DrawUniforms& draw, Isa isa) {
  return BoundShader::Of({.varyings = draw.uses_alpha ? 4 : 3, .varyings_are_color = true},
                         std::make_shared<const ColorProgram>(ColorProgram{tint}), isa);
}

// Chooses the varyings, those with derivatives first, so that a draw pays only for what it uses.
BoundShader BindSurface(const std::shared_ptr<const Surface>& surface, Shading shading,
                        const DrawUniforms& draw, Isa isa) {
  const Material& material = surface->material;
  const Attributes& has = draw.attributes;
  const bool faces = draw.corners_per_primitive == 3;
  if (!faces && !has.normals) shading = Shading::kUnlit;
  if (!faces && shading == Shading::kFlat) shading = Shading::kBlinnPhong;
  if (!has.normals && shading == Shading::kGouraud) shading = Shading::kFlat;
  if (shading == Shading::kUnlit && !material.base_color_map) {
    return BindColor(material.base_color, draw, isa);
  }

  SurfaceProgram program{.surface = surface, .shading = shading, .faces = faces};
  ShaderLayout layout;
  const auto add = [&layout](int& place, int count) {
    if (place == SurfaceProgram::kAbsent)
      place = std::exchange(layout.varyings, layout.varyings + count);
  };
  for (const TextureMap* map : MapsOf(material)) {
    if (*map) add(program.uv[map->uv_set == 0 ? 0 : 1], 2);
  }

  const bool lit_per_pixel = shading != Shading::kUnlit && shading != Shading::kGouraud;
  const bool smooth = lit_per_pixel && has.normals && shading != Shading::kFlat;
  program.normal_mapped = lit_per_pixel && faces && material.normal_map;
  const bool uses_tangents = program.normal_mapped && smooth && has.tangents;
  if (lit_per_pixel && (!smooth || (program.normal_mapped && !uses_tangents)))
    add(program.position, 3);
  layout.derivatives = layout.varyings;

  const bool lights_have_places = std::ranges::any_of(
      surface->lights, [](const auto& light) { return light.type != Light::Type::kDirectional; });
  if (lit_per_pixel && lights_have_places) add(program.position, 3);
  if (smooth) add(program.normal, 3);
  if (uses_tangents) add(program.tangent, 4);
  if (has.colors || shading == Shading::kGouraud) add(program.color, 3);
  if (shading == Shading::kGouraud && faces && material.double_sided) add(program.back_color, 3);
  if (has.colors && draw.uses_alpha) add(program.alpha, 1);
  return BoundShader::Of(layout, std::make_shared<const SurfaceProgram>(std::move(program)), isa);
}

}  // namespace

const Shader& VertexColorShader() {
  static const Shader kShader(
      [](const DrawUniforms& draw, Isa isa) { return BindColor(kWhite, draw, isa); });
  return kShader;
}

Shader SurfaceShader(Shading shading, const Material& material, const Lighting& lighting) {
  const DefaultFloatEnvironment environment;
  if (material.unlit) shading = Shading::kUnlit;
  return Shader([shading, surface = std::make_shared<const Surface>(MakeSurface(
                              shading, material, lighting))](const DrawUniforms& draw, Isa isa) {
    return BindSurface(surface, shading, draw, isa);
  });
}

}  // namespace rastrum
