#include "scene/draw_list.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/lights.h"
#include "scene/view.h"

namespace rastrum {
namespace {

class DrawListBuilder {
 public:
  DrawListBuilder(const PreparedScene::State& scene, const Camera& camera,
                  const RenderOptions& options)
      : scene_(scene), options_(options), view_(ViewOf(scene, camera, options.aspect())) {
    const Lighting lighting = LightingOf(scene, camera, options);
    for (const Material& material : scene.materials) {
      shaders_.push_back(SurfaceShader(options.shading, material, lighting));
    }
  }

  DrawList Build() && {
    list_.draws.reserve(scene_.groups.size());
    for (const bool blended : {false, true}) {
      for (const ObjectGroup& group : scene_.groups) {
        const AlphaMode mode = scene_.materials[group.material].alpha_mode;
        if ((mode == AlphaMode::kBlend) == blended) Add(group);
      }
    }
    return std::move(list_);
  }

 private:
  void Add(const ObjectGroup& group) {
    const Material& material = scene_.materials[group.material];
    DrawState state{.cull = material.double_sided ? Cull::kNone : Cull::kBack,
                    .fill = options_.fill,
                    .line_width = options_.line_width};
    if (material.alpha_mode == AlphaMode::kMask) state.alpha_cutoff = material.alpha_cutoff;
    if (material.alpha_mode == AlphaMode::kBlend) {
      state.blend = Blend::kSorted;
      // Decals lie in the very plane of what they cover.
      state.depth_test = DepthTest::kCloserOrEqual;
    }
    if (options_.fill == Fill::kPoints || group.mesh.corners_per_primitive() == 1) {
      state.point_size = options_.point_size ? *options_.point_size : FittedPointSize(group);
    }
    list_.draws.push_back(
        {group.mesh, shaders_[group.material], view_, state, group.objects_to_unit});
    list_.objects.insert(list_.objects.end(), group.objects.begin(), group.objects.end());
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
  std::vector<Shader> shaders_;
  DrawList list_;
};

}  // namespace

DrawList BuildDrawList(const PreparedScene::State& scene, const Camera& camera,
                       const RenderOptions& options) {
  return DrawListBuilder(scene, camera, options).Build();
}

}  // namespace rastrum
