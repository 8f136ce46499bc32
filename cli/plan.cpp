#include "plan.h"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "input.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum::cli {
namespace {

std::vector<Viewpoint> FileViews(const Arguments& arguments, size_t cameras) {
  const std::string model = ModelName(arguments);
  if (cameras == 0) throw Error(fmt::format("--camera: {} has no cameras", model));
  const size_t first = arguments.camera.value_or(0);
  if (first >= cameras) {
    throw Error(fmt::format("--camera '{}': the cameras of {} are numbered from 0 to {}", first,
                            model, cameras - 1));
  }
  const size_t count = arguments.all_cameras ? cameras : 1;
  if (count > 1 && arguments.output && arguments.output->find("{view}") == std::string::npos) {
    throw Error(fmt::format("--output '{}': the name needs {{view}}, as {} has {} cameras",
                            *arguments.output, model, count));
  }
  std::vector<Viewpoint> views;
  for (size_t view = first; view < first + count; ++view) {
    views.push_back({std::to_string(view), view});
  }
  return views;
}

std::vector<Viewpoint> Views(const Arguments& arguments, const Scene& scene) {
  if (arguments.camera || arguments.all_cameras) return FileViews(arguments, scene.cameras.size());
  if (arguments.views.empty()) return {{.camera = arguments.framing}};
  std::vector<Viewpoint> views;
  views.reserve(arguments.views.size());
  for (const std::string& name : arguments.views) {
    views.push_back(NamedView(name, arguments.framing));
  }
  return views;
}

}  // namespace

Output PlanOutput(const Arguments& arguments) {
  if (!arguments.saves()) return {.inputs = NamedInputs(arguments)};
  Output output{.name = arguments.output.value_or(""),
                .format = arguments.output_format,
                .inputs = NamedInputs(arguments),
                .ground_truth = arguments.ground_truth};
  if (output.name == "-" && isatty(STDOUT_FILENO) != 0) {
    throw Error("--output '-': standard output is a terminal; redirect it to a file or a pipe");
  }
  CheckOutput(output);
  return output;
}

RenderOptions PlanOptions(const Arguments& arguments) {
  RenderOptions options = arguments.render;
  if (arguments.panorama) options.environment = Environment(LoadFloatImage(*arguments.panorama));
  return options;
}

Sequence PlanSequence(const Arguments& arguments, const PreparedScene& scene) {
  Motion motion = arguments.motion;
  try {
    if (arguments.animation || motion.seconds) {
      motion.animation = FindAnimation(scene.scene(), arguments.animation.value_or("0"));
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}: {}", arguments.animation ? "--animation" : "--time",
                            ModelName(arguments), error.what()));
  }
  return {scene, arguments.render.aspect(), Views(arguments, scene.scene()), motion};
}

}  // namespace rastrum::cli
