#include "rastrum/render.h"

#include <fmt/core.h>

#include <utility>

#include "rastrum/error.h"
#include "rastrum/framing.h"
#include "scene/diagnosis.h"
#include "scene/diagram.h"
#include "scene/draw_list.h"
#include "scene/lights.h"
#include "scene/supersample.h"

namespace rastrum {
namespace {

void SizeGrids(Framebuffer& target, int width, int height) {
  const auto resize = [=]<class T>(Grid<T>& grid, bool is_wanted) {
    if (is_wanted && (grid.width() != width || grid.height() != height)) {
      grid = Grid<T>::Uninitialized(width, height);
    }
  };
  resize(target.color, !target.color.empty() || !target.has_more_than_color());
  resize(target.depth, !target.depth.empty());
  resize(target.instance, !target.instance.empty());
  resize(target.primitive, !target.primitive.empty());
}

void DrawInto(Framebuffer& target, const std::vector<Draw>& draws,
              const DrawsOfPiece& draws_of_piece, const RenderOptions& options) {
  if (options.supersample < 1 || options.supersample > kMaxSupersample) {
    throw Error(fmt::format("supersample must be from 1 to {}", kMaxSupersample));
  }
  const FrameSettings settings{
      .clear = SrgbToLinear(options.background), .samples = options.samples, .isa = options.isa};
  if (options.supersample == 1 || target.color.empty()) return DrawFrame(draws, target, settings);

  // Depth and ids cannot be averaged, so they come from a frame of their own.
  Image color = std::exchange(target.color, {});
  DrawSupersampled(draws_of_piece, settings, options.supersample, color);
  if (target.has_more_than_color()) DrawFrame(draws, target, settings);
  target.color = std::move(color);
}

}  // namespace

PreparedScene Prepare(const Scene& scene, const RenderOptions& options) {
  CheckImageSize(options.width, options.height);
  PreparedScene prepared(scene);
  const Lighting lighting = LightingOf(prepared.state(), Camera{}, options);
  Prepare(BuildDrawList(prepared.state(), Camera{}, options, lighting).draws);
  return prepared;
}

void Render(const PreparedScene& scene, const Camera& camera, const RenderOptions& options,
            Framebuffer& target) {
  CheckImageSize(options.width, options.height);
  const DrawList list = BuildDrawList(scene.state(), camera, options);
  SizeGrids(target, options.width, options.height);
  const auto draws_of_piece = [&](const Rect& piece) {
    if (!list.lighting.ambient_occlusion) return list.draws;
    Lighting lighting = list.lighting;
    lighting.ambient_occlusion = std::make_shared<const Grid<float>>(
        Enlarged(*lighting.ambient_occlusion, piece, options.supersample));
    return BuildDrawList(scene.state(), camera, options, lighting).draws;
  };
  if (options.diagram == Diagram::kNone || target.color.empty()) {
    DrawInto(target, list.draws, draws_of_piece, options);
  } else {
    target.color = {};
    if (target.has_more_than_color()) DrawInto(target, list.draws, draws_of_piece, options);
    target.color = DrawDiagram(scene, camera, options);
  }
  if (!target.instance.empty()) NumberByObject(target.instance.values(), list.objects);

  if (!options.on_warning || target.color.empty()) return;
  if (const auto problem = DiagnosePicture(scene.state(), options, list.draws, target.color)) {
    options.on_warning(*problem);
  }
}

Image Render(const PreparedScene& scene, const Camera& camera, const RenderOptions& options) {
  Framebuffer target;
  Render(scene, camera, options, target);
  return std::move(target.color);
}

Image Render(const PreparedScene& scene, const RenderOptions& options) {
  CheckImageSize(options.width, options.height);
  return Render(scene, FrameScene(scene, options.aspect()), options);
}

}  // namespace rastrum
