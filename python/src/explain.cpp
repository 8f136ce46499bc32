// Looking into the pipeline.
#include "rastrum/explain.h"

#include "bindings.h"
#include "rastrum/ground_truth.h"
#include "rastrum/threads.h"

namespace rastrum::python {
namespace {

RenderOptions SizedFor(const Shot& shot, RenderOptions options) {
  options.width = shot.width;
  options.height = shot.height;
  return options;
}

}  // namespace

void BindExplain(nb::module_& module) {
  module.def(
      "explain_pixel",
      [](const PreparedScene& scene, const Shot& shot, const RenderOptions& options, int threads,
         int x, int y) {
        const ThreadLimit limit(threads);
        const PixelExplanation why =
            ExplainPixel(scene, shot.camera, x, y, SizedFor(shot, options));
        return std::vector{ToText(why), ToJson(why)};
      },
      WithoutGil());
  module.def(
      "frame_report",
      [](const PreparedScene& scene, const Shot& shot, const RenderOptions& options, int threads,
         const std::string& title) {
        const ThreadLimit limit(threads);
        return FrameReport(scene, shot.camera, SizedFor(shot, options), title);
      },
      WithoutGil());
}

}  // namespace rastrum::python
