#include "rastrum/render.h"

#include <utility>

#include "core/parallel.h"
#include "rastrum/framing.h"
#include "scene/diagnosis.h"
#include "scene/draw_list.h"

namespace rastrum {
namespace {

void SizeGrids(Framebuffer& target, int width, int height) {
  const auto resize = [=]<class T>(Grid<T>& grid, bool is_wanted) {
    if (is_wanted && (grid.width() != width || grid.height() != height)) {
      grid = Grid<T>::Uninitialized(width, height);
    }
  };
  const bool has_other =
      !target.depth.empty() || !target.instance.empty() || !target.primitive.empty();
  resize(target.color, !target.color.empty() || !has_other);
  resize(target.depth, !target.depth.empty());
  resize(target.instance, !target.instance.empty());
  resize(target.primitive, !target.primitive.empty());
}

// The pipeline numbers instances in the order in which they were drawn.
void NumberByObject(std::span<int32_t> instances, std::span<const size_t> objects) {
  ParallelForRanges(instances.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (int32_t& instance : instances.subspan(begin, end - begin)) {
      if (instance > 0) instance = static_cast<int32_t>(objects[instance - 1]) + 1;
    }
  });
}

}  // namespace

PreparedScene Prepare(const Scene& scene, const RenderOptions& options) {
  CheckImageSize(options.width, options.height);
  PreparedScene prepared(scene);
  Prepare(BuildDrawList(prepared.state(), Camera{}, options).draws);
  return prepared;
}

void Render(const PreparedScene& scene, const Camera& camera, const RenderOptions& options,
            Framebuffer& target) {
  CheckImageSize(options.width, options.height);
  const DrawList list = BuildDrawList(scene.state(), camera, options);
  SizeGrids(target, options.width, options.height);
  DrawFrame(list.draws, target, {.clear = SrgbToLinear(options.background), .isa = options.isa});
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
