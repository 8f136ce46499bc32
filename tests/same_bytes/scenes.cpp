#include "scenes.h"

#include <limits>
#include <utility>

#include "harness/shapes.h"
#include "rastrum/shadows.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"

namespace rastrum {
namespace {

using bench::Random;

constexpr double kAspect = double{kSceneWidth} / kSceneHeight;
constexpr ShadowBounds kBounds{{-2, -2, -2}, {2, 2, 2}};

TextureMap NoiseMap(int width, int height, Encoding encoding, const Sampler& sampler = {}) {
  Random random(width);
  const auto byte = [&random] { return static_cast<uint8_t>(random.Bits()); };
  Image image(width, height);
  for (Rgba8& pixel : image.values()) pixel = {byte(), byte(), byte(), byte()};
  return {Texture(std::move(image), encoding), sampler};
}

Environment NoisePanorama() {
  Random random(3);
  FloatImage panorama(48, 24);
  for (auto& pixel : panorama.values()) pixel = {random.InCube(0, 1), 1};
  panorama(10, 5) = {900, 800, 700, 1};
  return Environment(std::move(panorama));
}

// Two knots, one of them mirrored. Each scene changes something about them.
struct Stage {
  MeshData mesh = [] {
    Random random(1);
    return bench::MakeTube({.rings = 90, .sides = 14, .radius = 0.2, .knotted = true}, random);
  }();
  Shading shading = Shading::kPbr;
  Material material{.base_color = {0.8, 0.5, 0.3, 0.6}};
  Lighting lighting{.lights = {{.intensity = 3, .direction = {-1, -2, -1}}}};
  DrawState state{};
  View view{LookAt({1, 1.5, 3}, {0, 0, 0}), Perspective(45, kAspect, 0.5, 10)};
  bool shadows = false;
  bool background = false;

  std::vector<Draw> Draws() {
    Random random(2);
    std::vector<Draw> draws{{.mesh = Mesh(mesh), .view = view, .state = state}};
    draws[0].instances.push_back(bench::RandomPlacement({0.5, 0, -0.5}, {-1, 0.7, 1}, random));
    if (shadows) {
      AddShadows(draws, kBounds, lighting);
      lighting.ambient_occlusion = AmbientOcclusion(draws, kBounds, kSceneWidth, kSceneHeight);
    }
    draws[0].shader = SurfaceShader(shading, material, lighting);
    if (shadows) draws.push_back(GroundShadow(draws, kBounds, view));
    if (background) draws.insert(draws.begin(), EnvironmentBackground(lighting, view, 0.2F));
    return draws;
  }
};

using Change = std::function<void(Stage&)>;

Change Textured(const Sampler& sampler) {
  return [sampler](Stage& s) {
    s.shading = Shading::kUnlit;
    s.material.base_color_map = NoiseMap(201, 47, Encoding::kSrgb, sampler);
    s.material.base_color_map.uv_transform = {{3, 0.5}, {-0.5, 2}, {-1, -0.3}};
  };
}

void MapEverything(Stage& s) {
  s.lighting.environment.map = Environment::Studio();
  s.material.metallic = s.material.clearcoat = s.material.clearcoat_roughness = 0.7F;
  s.material.sheen_roughness = 0.5F;
  s.material.emissive = s.material.sheen_color = {0.2, 0.1, 0.3};
  int side = 16;
  for (const auto map : kMaterialMaps) s.material.*map = NoiseMap(side++, 32, Encoding::kLinear);
}

void AddLamps(Stage& s) {
  s.lighting.lights.push_back(
      {.type = Light::Type::kPoint, .intensity = 9, .position = {0, 1, 2}, .range = 4});
  s.lighting.lights.push_back({.type = Light::Type::kSpot, .intensity = 20, .position = {0, 0, 3}});
}

std::vector<std::pair<std::string, Change>> Changes() {
  return {
      {"pbr", [](Stage& /*s*/) {}},
      {"unlit", [](Stage& s) { s.shading = Shading::kUnlit; }},
      {"flat", [](Stage& s) { s.shading = Shading::kFlat; }},
      {"gouraud", [](Stage& s) { s.shading = Shading::kGouraud; }},
      {"blinn-phong", [](Stage& s) { s.shading = Shading::kBlinnPhong; }},
      {"no-normals", [](Stage& s) { s.mesh.normals.clear(); }},
      {"point-and-spot", AddLamps},
      {"studio", [](Stage& s) { s.lighting.environment.map = Environment::Studio(); }},
      {"panorama",
       [](Stage& s) {
         s.lighting = {
             .environment = {NoisePanorama()}, .exposure = 2, .tone_map = ToneMap::kNeutral};
         s.material.metallic = 1;
         s.background = true;
       }},
      {"every-map", MapEverything},
      {"every-map-no-tangents",
       [](Stage& s) {
         MapEverything(s);
         s.mesh.tangents.clear();
       }},
      {"glass",
       [](Stage& s) {
         s.material.transmission = 0.9F;
         s.state.blend = Blend::kSorted;
       }},
      {"shadows",
       [](Stage& s) {
         AddLamps(s);
         s.lighting.environment.map = Environment::Studio();
         s.shadows = true;
       }},
      {"trilinear", Textured({})},
      {"nearest", Textured({Filter::kNearest, Filter::kNearest, MipFilter::kNone})},
      {"clamp-and-mirror",
       Textured({.mip = MipFilter::kNearest, .wrap_u = Wrap::kClamp, .wrap_v = Wrap::kMirror})},
      {"anisotropic", Textured({.anisotropy = 8})},
      {"alpha-test",
       [](Stage& s) {
         Textured({})(s);
         s.state.alpha_cutoff = 0.3F;
       }},
      {"over", [](Stage& s) { s.state = {.depth_write = false, .blend = Blend::kOver}; }},
      {"add", [](Stage& s) { s.state = {.depth_test = DepthTest::kAlways, .blend = Blend::kAdd}; }},
      {"multiply", [](Stage& s) { s.state.blend = Blend::kMultiply; }},
      {"sorted", [](Stage& s) { s.state.blend = Blend::kSorted; }},
      {"cull-front", [](Stage& s) { s.state.cull = Cull::kFront; }},
      {"viewport-and-scissor",
       [](Stage& s) {
         s.state = {Rect{-10, 5, 140, 100}, Rect{13, 9, 101, 70}};
       }},
      {"wireframe", [](Stage& s) { s.state = {.fill = Fill::kWireframe, .line_width = 1.5F}; }},
      {"points", [](Stage& s) { s.state = {.fill = Fill::kPoints, .point_size = 2.5F}; }},
      {"strip", [](Stage& s) { s.mesh.topology = Topology::kTriangleStrip; }},
      {"fan", [](Stage& s) { s.mesh.topology = Topology::kTriangleFan; }},
      {"line-loop", [](Stage& s) { s.mesh.topology = Topology::kLineLoop; }},
      {"orthographic", [](Stage& s) { s.view.view_to_clip = Orthographic(3, kAspect, 1, 6); }},
      {"clipped", [](Stage& s) { s.view.view_to_clip = Perspective(45, kAspect, 3.1, 3.9); }},
      {"shuffled",
       [](Stage& s) {
         Random random(4);
         bench::ShuffleTriangles(s.mesh, random);
       }},
      {"bad-vertices",
       [](Stage& s) {
         s.mesh.positions[7].x = std::numeric_limits<float>::quiet_NaN();
         s.mesh.positions[300].y = std::numeric_limits<float>::infinity();
         s.mesh.positions[600] = {1e30, -1e30, 1e20};
         s.mesh.normals[900] = {0, 0, 0};
       }},
  };
}

std::vector<Draw> ColorfulTriangles(const Shader& shader) {
  Random random(5);
  return {{Mesh(bench::MakeScatter({.count = 300, .radius = 0.6}, random)), shader}};
}

Shader LambdaShader() {
  return {{.varyings = 2, .derivatives = 2, .moves_vertices = true},
          [](const VertexInput& in) {
            return VertexOutput{{in.position, 1 + in.color.r}, {in.color.g, in.color.b}};
          },
          [map = NoiseMap(9, 9, Encoding::kSrgb)](const FragmentInput& in) {
            return map.texture.Sample({in.varyings[0], in.varyings[1]}, {}, {in.ddx[0], in.ddx[1]});
          }};
}

}  // namespace

std::vector<TestScene> TestScenes() {
  std::vector<TestScene> scenes{{"vertex-colors",
                                 [] { return ColorfulTriangles(VertexColorShader()); },
                                 {.encoding = Encoding::kLinear}},
                                {"lambdas", [] { return ColorfulTriangles(LambdaShader()); }}};
  for (const auto& [name, change] : Changes()) {
    const auto draws = [apply = change] {
      Stage stage;
      apply(stage);
      return stage.Draws();
    };
    scenes.push_back({name, draws, {.clear = Color(0.2, 0.3, 0.4, 0.5)}});
  }
  return scenes;
}

}  // namespace rastrum
