#include "scene/draw_list.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <utility>

#include "core/parallel.h"
#include "rastrum/shadows.h"
#include "scene/lights.h"
#include "scene/turning.h"
#include "scene/view.h"

namespace rastrum {
namespace {

Shader PlainShader(const Color& color) {
  return SurfaceShader(Shading::kUnlit,
                       {.base_color = color, .alpha_mode = AlphaMode::kBlend, .unlit = true});
}

Color InkColor(const RenderOptions& options) {
  constexpr Color kDark{0.01F, 0.012F, 0.016F, 1};
  constexpr Color kLight{0.8F, 0.8F, 0.8F, 1};
  if (options.edges != Edges::kWireframe) return kDark;
  if (options.color) return SrgbToLinear(*options.color);
  const Color& paper = options.background;
  return paper.a > 0.5F && glm::dot(paper, {0.3F, 0.6F, 0.1F, 0}) < 0.4F ? kLight : kDark;
}

// The material of bare geometry, if the options give it a colour.
std::optional<Material> ColoredMaterial(const PreparedScene::State& scene,
                                        const RenderOptions& options) {
  if (!options.color || !scene.plain_material) return std::nullopt;
  Material plain = scene.materials[*scene.plain_material];
  plain.base_color = SrgbToLinear(*options.color);
  if (plain.base_color.a < 1) plain.alpha_mode = AlphaMode::kBlend;
  return plain;
}

Shader ShaderOf(Material material, const RenderOptions& options, const Lighting& lighting) {
  for (const auto map : kMaterialMaps) {
    int& anisotropy = std::invoke(map, material).sampler.anisotropy;
    anisotropy = std::max(anisotropy, options.anisotropy);
  }
  return SurfaceShader(options.shading, material, lighting);
}

ShadowBounds BoundsInUnitSpace(const PreparedScene::State& scene) {
  const Bounds bounds = scene.bounds.value_or(Bounds{});
  return {scene.unit_space.Point(bounds.min), scene.unit_space.Point(bounds.max)};
}

// How far the floor's shadow reaches beyond the scene, in diagonals.
constexpr double kFloorMargin = 1.5;

class DrawListBuilder {
 public:
  DrawListBuilder(const PreparedScene::State& scene, const Camera& camera,
                  const RenderOptions& options, const Lighting& lighting)
      : scene_(scene),
        options_(options),
        view_(ViewOf(scene, camera, options.aspect(), options.shadows ? kFloorMargin : 0)),
        colored_(ColoredMaterial(scene, options)) {
    constexpr size_t kMaterialsPerTask = 16;
    list_.lighting = lighting;
    shaders_.assign(scene.materials.size(), invisible_);
    ParallelForRanges(shaders_.size(), kMaterialsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) shaders_[i] = ShaderOf(MaterialAt(i), options, lighting);
    });
  }

  // What casts shadows.
  std::vector<Draw> BuildOpaque() && {
    AddSurfaces(false);
    return std::move(list_.draws);
  }

  DrawList Build() && {
    list_.draws.reserve(scene_.groups.size());
    if (options_.show_environment) AddScenery(EnvironmentBackground(list_.lighting, view_));
    AddSurfaces(false);
    if (options_.shadows && !scene_.groups.empty()) AddScenery(FloorShadow());
    AddSurfaces(true);
    if (options_.edges != Edges::kNone) AddEdges();
    return std::move(list_);
  }

 private:
  const Material& MaterialAt(size_t index) const {
    return colored_ && index == scene_.plain_material ? *colored_ : scene_.materials[index];
  }

  bool IsBlended(const ObjectGroup& group) const {
    const Material& material = MaterialAt(group.material);
    const bool is_glass =
        material.transmission > 0 && options_.shading == Shading::kPbr && !material.unlit;
    return is_glass || material.alpha_mode == AlphaMode::kBlend;
  }

  void AddSurfaces(bool blended) {
    for (const ObjectGroup& group : scene_.groups) {
      if (IsBlended(group) == blended) AddSurface(group);
    }
  }

  // Blending keeps it out of the ids.
  void AddScenery(Draw draw) {
    draw.state.blend = Blend::kOver;
    list_.objects.insert(list_.objects.end(), draw.instances.size(), DrawList::kNoObject);
    list_.draws.push_back(std::move(draw));
  }

  Draw FloorShadow() const {
    const glm::dvec3 up = UprightAxes(options_.up.value_or(scene_.scene.up))[1];
    const EnvironmentLight& sky = list_.lighting.environment;
    return GroundShadow(list_.draws, BoundsInUnitSpace(scene_), view_,
                        {.up = up, .to_light = sky.map ? glm::dvec3(sky.main_direction()) : up});
  }

  void Add(const ObjectGroup& group, Draw draw) {
    draw.instances = group.objects_to_unit;
    list_.draws.push_back(std::move(draw));
    list_.objects.insert(list_.objects.end(), group.objects.begin(), group.objects.end());
  }

  void AddEdges() {
    const bool among_sorted =
        !list_.draws.empty() && list_.draws.back().state.blend == Blend::kSorted;
    const float boldness = static_cast<float>(std::min(options_.width, options_.height)) / 720;
    const DrawState state{.depth_write = false,
                          .blend = among_sorted ? Blend::kSorted : Blend::kOver,
                          .line_width = options_.line_width * std::max(1.F, boldness)};
    const View view = DrawnNearer(view_, 3.0 * state.line_width / options_.height);
    const Shader ink = PlainShader(InkColor(options_));
    for (const ObjectGroup& group : scene_.groups) {
      if (group.mesh.corners_per_primitive() < 3) continue;
      const Mesh& lines = scene_.EdgesOf(group, options_.edges == Edges::kFeature);
      if (lines.primitive_count() > 0) Add(group, {lines, ink, view, state});
    }
  }

  void AddSurface(const ObjectGroup& group) {
    const Material& material = MaterialAt(group.material);
    DrawState state{.cull = material.double_sided ? Cull::kNone : Cull::kBack,
                    .fill = options_.fill,
                    .line_width = options_.line_width};
    if (options_.edges == Edges::kWireframe && group.mesh.corners_per_primitive() == 3) {
      // The faces leave nothing but their depth.
      state.blend = Blend::kOver;
      return Add(group, {group.mesh, invisible_, view_, state});
    }
    if (material.alpha_mode == AlphaMode::kMask) state.alpha_cutoff = material.alpha_cutoff;
    if (IsBlended(group)) {
      state.blend = Blend::kSorted;
      // Decals lie in the very plane of what they cover.
      state.depth_test = DepthTest::kCloserOrEqual;
    }
    if (options_.fill == Fill::kPoints || group.mesh.corners_per_primitive() == 1) {
      state.point_size = options_.point_size ? *options_.point_size : FittedPointSize(group);
    }
    Add(group, {group.mesh, shaders_[group.material], view_, state});
  }

  float FittedPointSize(const ObjectGroup& group) const {
    const glm::dmat4& object_to_unit = group.objects_to_unit.front();
    double stretch = 0;
    for (int axis = 0; axis < 3; ++axis) {
      stretch = std::max(stretch, glm::length(object_to_unit[axis]));
    }
    const double spacing = scene_.PointSpacingOf(group.mesh_number) * stretch;

    // From inside a cloud its centre says nothing of how far the points are, but its size does.
    const Bounds& bounds = scene_.vertices.OfMesh(group.mesh_number).bounds();
    glm::dvec4 center = view_.world_to_view * (object_to_unit * glm::dvec4(bounds.center(), 1));
    const double size = glm::length(bounds.size());
    center.z = std::min(center.z, -size * stretch / 2);
    const double pixels_per_unit =
        view_.view_to_clip[1][1] / (view_.view_to_clip * center).w * options_.height / 2;

    // A cloud with colours or normals looks best closed up into a surface. Other points show the
    // shape only through the gaps between them.
    const Attributes attributes = group.mesh.attributes();
    const bool is_surface = group.mesh.corners_per_primitive() == 1 &&
                            (attributes.colors || attributes.normals || attributes.uv0);
    const double pixels = spacing * pixels_per_unit * (is_surface ? 1.6 : 0.4);
    const double largest = std::max(2, std::min(options_.width, options_.height) / 96);
    return static_cast<float>(pixels < largest ? std::max(1.0, std::round(pixels)) : largest);
  }

  const PreparedScene::State& scene_;
  const RenderOptions& options_;
  const View view_;
  const std::optional<Material> colored_;
  std::vector<Shader> shaders_;
  const Shader invisible_ = PlainShader(kTransparent);
  DrawList list_;
};

}  // namespace

DrawList BuildDrawList(const PreparedScene::State& scene, const Camera& camera,
                       const RenderOptions& options) {
  Lighting lighting = LightingOf(scene, camera, options);
  if ((options.shadows || options.ambient_occlusion) && !scene.groups.empty()) {
    const std::vector<Draw> opaque = DrawListBuilder(scene, camera, options, {}).BuildOpaque();
    const ShadowBounds bounds = BoundsInUnitSpace(scene);
    if (options.shadows) AddShadows(opaque, bounds, lighting);
    if (options.ambient_occlusion) {
      lighting.ambient_occlusion = AmbientOcclusion(opaque, bounds, options.width, options.height);
    }
  }
  return BuildDrawList(scene, camera, options, lighting);
}

DrawList BuildDrawList(const PreparedScene::State& scene, const Camera& camera,
                       const RenderOptions& options, const Lighting& lighting) {
  return DrawListBuilder(scene, camera, options, lighting).Build();
}

void RemoveScenery(DrawList& list) {
  std::vector<Draw> kept;
  size_t instance = 0;
  for (Draw& draw : list.draws) {
    const size_t first = std::exchange(instance, instance + draw.instances.size());
    if (first < instance && list.objects[first] != DrawList::kNoObject)
      kept.push_back(std::move(draw));
  }
  list.draws = std::move(kept);
  std::erase(list.objects, DrawList::kNoObject);
}

void NumberByObject(std::span<int32_t> instances, std::span<const size_t> objects) {
  ParallelForRanges(instances.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (int32_t& instance : instances.subspan(begin, end - begin)) {
      if (instance > 0) instance = static_cast<int32_t>(objects[instance - 1]) + 1;
    }
  });
}

}  // namespace rastrum
