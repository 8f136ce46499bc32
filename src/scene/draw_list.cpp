#include "scene/draw_list.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <span>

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
    std::vector<BlendedObject> blended;
    for (const ObjectGroup& group : scene_.groups) {
      if (scene_.materials[group.material].alpha_mode != AlphaMode::kBlend) {
        StartDraw(group);
        AddInstances(group, 0, group.objects.size());
        continue;
      }
      for (size_t i = 0; i < group.objects.size(); ++i) {
        blended.push_back({&group, i, CenterInView(group, i).z});
      }
    }
    AddBackToFront(blended);
    return std::move(list_);
  }

 private:
  struct BlendedObject {
    const ObjectGroup* group;
    size_t instance;
    double view_z;

    // Ties keep the scene's order.
    auto Order() const { return std::pair(view_z, group->objects[instance]); }
  };

  void AddBackToFront(std::span<BlendedObject> blended) {
    std::sort(blended.begin(), blended.end(),
              [](const BlendedObject& a, const BlendedObject& b) { return a.Order() < b.Order(); });
    const ObjectGroup* current = nullptr;
    for (const BlendedObject& object : blended) {
      if (object.group != current) StartDraw(*object.group);
      current = object.group;
      AddInstances(*object.group, object.instance, 1);
    }
  }

  void StartDraw(const ObjectGroup& group) {
    const Material& material = scene_.materials[group.material];
    DrawState state{.cull = material.double_sided ? Cull::kNone : Cull::kBack,
                    .fill = options_.fill,
                    .line_width = options_.line_width};
    if (material.alpha_mode == AlphaMode::kMask) state.alpha_cutoff = material.alpha_cutoff;
    if (material.alpha_mode == AlphaMode::kBlend) {
      state.blend = Blend::kOver;
      state.depth_write = false;
      // Decals lie in the very plane of what they cover.
      state.depth_test = DepthTest::kCloserOrEqual;
    }
    if (options_.fill == Fill::kPoints || group.mesh.corners_per_primitive() == 1) {
      state.point_size = options_.point_size ? *options_.point_size : FittedPointSize(group);
    }
    list_.draws.push_back({group.mesh, shaders_[group.material], view_, state, {}});
  }

  void AddInstances(const ObjectGroup& group, size_t first, size_t count) {
    const auto append = [first, count](auto& to, const auto& from) {
      to.insert(to.end(), from.data() + first, from.data() + first + count);
    };
    append(list_.draws.back().instances, group.objects_to_unit);
    append(list_.objects, group.objects);
  }

  glm::dvec4 CenterInView(const ObjectGroup& group, size_t instance) const {
    const glm::dvec4 center(scene_.vertices.OfMesh(group.mesh_number).bounds().center(), 1);
    return view_.world_to_view * (group.objects_to_unit[instance] * center);
  }

  float FittedPointSize(const ObjectGroup& group) const {
    const glm::dmat4& object_to_unit = group.objects_to_unit.front();
    double stretch = 0;
    for (int axis = 0; axis < 3; ++axis) {
      stretch = std::max(stretch, glm::length(object_to_unit[axis]));
    }
    const double spacing = scene_.PointSpacingOf(group.mesh_number) * stretch;

    // From inside a cloud its centre says nothing of how far the points are, but its size does.
    glm::dvec4 center = CenterInView(group, 0);
    const double size = glm::length(scene_.vertices.OfMesh(group.mesh_number).bounds().size());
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
