// rastrum render: a picture for each view.
#include "rastrum/render.h"

#include "commands.h"
#include "compare.h"
#include "console.h"
#include "input.h"
#include "rastrum/image_io.h"
#include "views.h"

namespace rastrum::cli {

void RunRender(const Arguments& arguments) {
  CheckOutput(arguments);
  CheckReference(arguments);
  const PreparedScene scene = LoadInput(arguments);
  RenderOptions options = arguments.render;
  Framebuffer frame;
  for (const OutputView& view : PlanViews(arguments, scene)) {
    options.on_warning = [&view](const std::string& warning) {
      PrintWarning(view.file.string() + ": " + warning);
    };
    Render(scene, view.camera, options, frame);
    if (arguments.output) SaveImage(frame.color, view.file);
    CompareWithReference(arguments, frame.color);
  }
}

}  // namespace rastrum::cli
