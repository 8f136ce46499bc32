// The pipeline finds the primitive at each pixel's centre, where it can in the pass that draws the
// colour. ground_truth_rays.cpp works out the rest.
#include "rastrum/ground_truth.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/parallel.h"
#include "rastrum/calibration.h"
#include "rastrum/error.h"
#include "scene/draw_list.h"
#include "scene/ground_truth_rays.h"
#include "scene/shown_primitives.h"

namespace rastrum {
namespace {

bool NeedsRays(const Outputs& outputs) {
  return outputs.depth || outputs.normal || outputs.barycentric || outputs.uv || outputs.position ||
         !outputs.attributes.empty();
}

void CheckAttribute(const VertexAttribute& attribute, const Scene& scene) {
  if (attribute.channels < 1 || attribute.of_object.size() != scene.objects.size()) {
    throw Error("an attribute needs at least one channel, and one array for each object");
  }
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const size_t found = attribute.of_object[i].size();
    const size_t expected = scene.objects[i].mesh.data().positions.size() * attribute.channels;
    if (found != 0 && found != expected) {
      throw Error(
          fmt::format("an attribute has {} values for object {}, not {}", found, i, expected));
    }
  }
}

// The pipeline's ids leave out what is blended.
bool ColorPassGivesIds(const PreparedScene::State& scene, const RenderOptions& options) {
  if (options.diagram != Diagram::kNone) return false;
  if (options.edges == Edges::kWireframe || options.color.value_or(kWhite).a < 1) return false;
  return std::none_of(scene.materials.begin(), scene.materials.end(), [](const Material& material) {
    return material.alpha_mode == AlphaMode::kBlend || material.transmission > 0;
  });
}

// Draws ids alone, with transparent surfaces as solid ones.
void DrawIds(const PreparedScene::State& scene, const Camera& camera, const RenderOptions& options,
             Framebuffer& target) {
  RenderOptions plain = GeometryOptions(options);
  plain.fill = options.fill;
  DrawList list = BuildDrawList(scene, camera, plain);
  MakeSolid(list.draws);
  DrawFrame(list.draws, target, {.isa = options.isa});
  NumberByObject(target.instance.values(), list.objects);
}

RayObject PlaceObject(const Mesh& mesh, const Bounds& bounds, const glm::dmat4& to_rays) {
  const glm::dmat3 axes(to_rays);
  const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                             glm::cross(axes[0], axes[1]));
  const double volume = glm::dot(axes[0], cofactors[0]);
  const glm::dvec3 eye =
      volume != 0 ? glm::dvec3(to_rays[3]) * cofactors / -volume : bounds.center();
  const glm::vec3 anchor = glm::clamp(eye, bounds.min, bounds.max);
  const double size =
      glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
  return {.mesh = &mesh,
          .to_rays = glm::dmat4x3(to_rays),
          .linear = axes,
          .anchor = anchor,
          .offset = to_rays * glm::dvec4(anchor, 1),
          .normal_to_rays = cofactors / size};
}

RayFrame PlanRays(const PreparedScene::State& scene, const Camera& camera, const Outputs& outputs,
                  int width, int height) {
  const double unit = scene.unit_space.Length(1);
  Camera in_unit_space = camera;
  in_unit_space.camera_to_world[3] = {scene.unit_space.Point(camera.camera_to_world[3]), 1};
  const glm::dmat4 unit_to_rays = WorldToCamera(in_unit_space, CameraAxes::kOpenCv);

  const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 0, -1);
  const auto rays_to = [&](Space space) {
    if (space == Space::kWorld) return glm::dmat3(camera.camera_to_world) * flip;
    return camera.axes == CameraAxes::kOpenGl ? flip : glm::dmat3(1);
  };
  const bool is_in_world = outputs.position_space == Space::kWorld;
  RayFrame frame{.intrinsics = IntrinsicsOf(camera, width, height),
                 .orthographic = camera.orthographic_height.has_value(),
                 .to_scene_units = static_cast<float>(1 / unit),
                 .normal_to_output = rays_to(outputs.normal_space),
                 .position_to_output = rays_to(outputs.position_space) / unit,
                 .eye_in_output = is_in_world ? camera.camera_to_world[3] : glm::dvec4(0),
                 .objects = std::vector<RayObject>(scene.scene.objects.size()),
                 .attributes = outputs.attributes};
  if (frame.orthographic) {
    Intrinsics& k = frame.intrinsics;
    for (double* pixels_per_length : {&k.fx, &k.fy, &k.skew}) *pixels_per_length /= unit;
  }
  for (const ObjectGroup& group : scene.groups) {
    const Bounds& bounds = scene.vertices.OfMesh(group.mesh_number).bounds();
    for (size_t i = 0; i < group.objects.size(); ++i) {
      frame.objects[group.objects[i]] =
          PlaceObject(group.mesh, bounds, unit_to_rays * group.objects_to_unit[i]);
    }
  }
  return frame;
}

}  // namespace

GroundTruth RenderGroundTruth(const PreparedScene& scene, const Camera& camera,
                              const Outputs& outputs, const RenderOptions& options) {
  const DefaultFloatEnvironment environment;
  const int width = options.width;
  const int height = options.height;
  CheckImageSize(width, height);
  for (const VertexAttribute& attribute : outputs.attributes)
    CheckAttribute(attribute, scene.scene());
  const auto allocate = [=]<class T>(Grid<T>& grid, bool is_wanted) {
    if (is_wanted) grid = Grid<T>::Uninitialized(width, height);
  };

  // Draw the colour and the ids.
  const bool needs_rays = NeedsRays(outputs);
  Framebuffer target;
  allocate(target.instance, outputs.instance || needs_rays);
  allocate(target.primitive, outputs.face || needs_rays);
  const bool needs_ids = !target.instance.empty() || !target.primitive.empty();
  if (outputs.color && ColorPassGivesIds(scene.state(), options)) {
    allocate(target.color, true);
    Render(scene, camera, options, target);
  } else {
    if (needs_ids) DrawIds(scene.state(), camera, options, target);
    if (outputs.color) target.color = Render(scene, camera, options);
  }
  GroundTruth truth{.color = std::move(target.color),
                    .instance = std::move(target.instance),
                    .face = std::move(target.primitive)};
  if (!needs_rays) return truth;

  // Cast the rays.
  allocate(truth.depth, outputs.depth);
  allocate(truth.normal, outputs.normal);
  allocate(truth.barycentric, outputs.barycentric);
  allocate(truth.uv, outputs.uv);
  allocate(truth.position, outputs.position);
  for (const VertexAttribute& attribute : outputs.attributes) {
    truth.attributes.emplace_back(truth.face.values().size() * attribute.channels);
  }
  constexpr size_t kPixelsPerTask = 8192;
  const RayFrame frame = PlanRays(scene.state(), camera, outputs, width, height);
  const Isa isa = options.isa.value_or(SupportedIsas().back());
  ParallelForRanges(height, kPixelsPerTask / width + 1, [&](size_t begin, size_t end) {
    RASTRUM_FOR_ISA(isa, CastRays)(frame, static_cast<int>(begin), static_cast<int>(end), truth);
  });
  if (!outputs.instance) truth.instance = {};
  if (!outputs.face) truth.face = {};
  return truth;
}

std::vector<GroundTruth> RenderGroundTruth(const PreparedScene& scene, std::span<const Shot> shots,
                                           const Outputs& outputs, const RenderOptions& options) {
  std::vector<GroundTruth> results(shots.size());
  const auto render = [&](size_t i, int /*worker*/) {
    RenderOptions sized = options;
    sized.width = shots[i].width;
    sized.height = shots[i].height;
    results[i] = RenderGroundTruth(scene, shots[i].camera, outputs, sized);
  };

  // A thread for each shot spares all waiting within a frame, so long as no thread is left idle.
  constexpr int64_t kSmallPixels = int64_t{1} << 19;
  const bool are_small = std::all_of(shots.begin(), shots.end(), [](const Shot& shot) {
    return int64_t{shot.width} * shot.height <= kSmallPixels;
  });
  const size_t side_by_side = are_small ? shots.size() - shots.size() % ThreadCount() : 0;
  for (size_t i = side_by_side; i < shots.size(); ++i) render(i, 0);
  ParallelFor(side_by_side, render);
  return results;
}

}  // namespace rastrum
