#include "shading/surface.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "core/parallel.h"
#include "core/portable_math.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

glm::vec3 UnitOr(const glm::vec3& direction, const glm::vec3& otherwise) {
  return glm::length(direction) > 0 ? glm::normalize(direction) : otherwise;
}

ShadowUniforms UniformsOf(const std::shared_ptr<const ShadowMap>& map) {
  if (!map) return {};
  const int side = map->depth.width();
  if (side < 8 || map->depth.height() != side * (map->cube ? 6 : 1)) {
    throw Error("a shadow map must be a square of 8 texels a side or more, or six for a cube");
  }
  const glm::dmat4& projection = map->view.view_to_clip;
  return {.map = map,
          .origin = glm::inverse(map->view.world_to_view)[3],
          .world_to_view = glm::dmat3(map->view.world_to_view),
          .perspective = projection[2].w != 0,
          .texels_per_unit = static_cast<float>(projection[0].x * side / 2),
          .depth_scale = static_cast<float>((projection[2].w - projection[2].z) / 2),
          .depth_offset = static_cast<float>((projection[3].w - projection[3].z) / 2)};
}

EnvironmentUniforms UniformsOf(const EnvironmentLight& light, float exposure) {
  if (!light.map) return {};
  const Environment::State& state = light.map.state();
  EnvironmentUniforms uniforms{.map = light.map,
                               .world_to_map = glm::transpose(light.rotation),
                               .intensity = light.intensity * exposure,
                               .grey = state.channels == 1,
                               .main = state.main,
                               .shadow = UniformsOf(light.shadow)};
  uniforms.main.direction = light.main_direction();
  uniforms.main.strength *= uniforms.intensity;
  for (int c = 0; c < state.channels; ++c) {
    glm::mat3 squares = light.rotation * state.matte[c].squares * uniforms.world_to_map;
    squares[0][1] *= 2;
    squares[0][2] *= 2;
    squares[1][2] *= 2;
    uniforms.matte[c] = {squares * uniforms.intensity,
                         light.rotation * state.matte[c].linear * uniforms.intensity};
  }
  return uniforms;
}

LightSourceUniforms UniformsOf(const Light& light, float exposure) {
  const auto cosine = [](float radians) {
    return static_cast<float>(portable::CosDegrees(portable::Degrees(radians)));
  };
  const float outer = cosine(light.outer_cone_radians);
  const float cone_scale = 1 / std::max(cosine(light.inner_cone_radians) - outer, 0.001F);
  return {.type = light.type,
          .radiance = light.color * (light.intensity * exposure),
          .position = light.position,
          .backwards = -UnitOr(light.direction, {0, 0, -1}),
          .inverse_range_squared = light.range > 0 ? 1 / (light.range * light.range) : 0,
          .cone_scale = cone_scale,
          .cone_offset = -outer * cone_scale};
}

void DropUnusedFeatures(Shading shading, const Lighting& lighting, Material& material) {
  if (shading != Shading::kPbr) {
    material = {.base_color = material.base_color,
                .base_color_map = material.base_color_map,
                .roughness = material.roughness,
                .normal_map = material.normal_map,
                .normal_scale = material.normal_scale,
                .emissive = material.emissive,
                .emissive_map = material.emissive_map,
                .double_sided = material.double_sided};
  }
  if (shading != Shading::kBlinnPhong && shading != Shading::kPbr) material.normal_map = {};
  if (!lighting.environment.map) material.occlusion_map = {};
  if (shading == Shading::kUnlit || material.emissive == glm::vec3(0)) material.emissive_map = {};
  if (material.clearcoat == 0) {
    material.clearcoat_map = material.clearcoat_roughness_map = material.clearcoat_normal_map = {};
  }
  if (material.sheen_color == glm::vec3(0)) {
    material.sheen_color_map = material.sheen_roughness_map = {};
  }
  if (material.transmission == 0) material.transmission_map = {};
}

Lobes LobesOf(const Material& material) {
  const Material plain;
  return {.metal = material.metallic != 0,
          .plain_dielectric = material.ior == plain.ior && material.specular == plain.specular &&
                              material.specular_color == plain.specular_color &&
                              !material.specular_map && !material.specular_color_map};
}

Surface MakeSurface(Shading shading, Material material, const Lighting& lighting) {
  const bool see_through = material.alpha_mode == AlphaMode::kBlend ||
                           (shading == Shading::kPbr && material.transmission > 0);
  DropUnusedFeatures(shading, lighting, material);
  for (const auto map : kMaterialMaps) {
    if (material.*map) (material.*map).texture.mip_chain();
  }
  material.emissive *= lighting.exposure;

  const float amplitude = (material.ior - 1) / (material.ior + 1);
  const double alpha = portable::Pow(std::max(material.roughness, kLeastRoughness), 2);
  const double shininess = std::clamp(2 / (alpha * alpha) - 2, 1.0, 2048.0);
  Surface surface{.material = std::move(material),
                  .lights = {},
                  .environment = UniformsOf(lighting.environment, lighting.exposure),
                  .ambient_occlusion = lighting.ambient_occlusion,
                  .tone_map = lighting.tone_map,
                  .shadowed = lighting.environment.shadow != nullptr,
                  .dielectric_f0 = amplitude * amplitude,
                  .shininess = static_cast<float>(shininess),
                  .least_shiny_cosine_squared =
                      static_cast<float>(portable::Pow(1e-4 / (shininess + 8), 2 / shininess))};
  for (const Light& light : lighting.lights) {
    surface.lights.push_back({UniformsOf(light, lighting.exposure), UniformsOf(light.shadow)});
    if (light.shadow) surface.shadowed = true;
  }
  // The occlusion is that of the solid surface behind a blended one.
  if (!lighting.environment.map || see_through) surface.ambient_occlusion = nullptr;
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

  SurfaceProgram program{
      .surface = surface, .shading = shading, .faces = faces, .lobes = LobesOf(material)};
  ShaderLayout layout;
  layout.transmits = shading == Shading::kPbr && material.transmission > 0 && draw.uses_alpha;
  program.lobes.transmission = layout.transmits;
  const auto add = [&layout](int& place, int count) {
    if (place == SurfaceProgram::kAbsent)
      place = std::exchange(layout.varyings, layout.varyings + count);
  };
  for (const auto map : kMaterialMaps) {
    if (material.*map) add(program.uv[(material.*map).uv_set == 0 ? 0 : 1], 2);
  }

  const bool lit_per_pixel = shading != Shading::kUnlit && shading != Shading::kGouraud;
  const bool smooth = lit_per_pixel && has.normals && shading != Shading::kFlat;
  program.normal_mapped =
      lit_per_pixel && faces && (material.normal_map || material.clearcoat_normal_map);
  const bool uses_tangents = program.normal_mapped && smooth && has.tangents;
  if (lit_per_pixel && (!smooth || (program.normal_mapped && !uses_tangents)))
    add(program.position, 3);
  layout.derivatives = layout.varyings;

  const bool lights_have_places = std::ranges::any_of(surface->lights, [](const auto& light) {
    return light.source.type != Light::Type::kDirectional;
  });
  if (lit_per_pixel && (lights_have_places || surface->shadowed)) add(program.position, 3);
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

Draw EnvironmentBackground(const Lighting& lighting, const View& view, float blur) {
  constexpr double kOrthographicZoom = 2.4;  // a view of 45 degrees
  const glm::dmat4& m = view.view_to_clip;
  const bool perspective = m[2].w != 0;
  const glm::dvec2 zoom =
      glm::dvec2(m[0].x, m[1].y) * (perspective ? 1 : kOrthographicZoom / std::abs(m[1].y));
  const glm::dvec2 centre = perspective ? glm::dvec2(m[2]) / zoom : glm::dvec2(0);
  const glm::dmat3 clip_to_view({1 / zoom.x, 0, 0}, {0, 1 / zoom.y, 0}, {centre, -1});
  const glm::dmat3 to_direction = glm::inverse(glm::dmat3(view.world_to_view)) * clip_to_view;
  const BackgroundProgram program{
      .environment = UniformsOf(lighting.environment, lighting.exposure),
      .clip_to_direction = to_direction / glm::length(to_direction[2]),
      .blur = blur,
      .tone_map = lighting.tone_map};
  return {.mesh = Mesh({.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}}),
          .shader = Shader::Vectorized({.varyings = 3, .moves_vertices = true}, program),
          .state = {.depth_test = DepthTest::kAlways, .depth_write = false}};
}

}  // namespace rastrum
