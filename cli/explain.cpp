// rastrum explain: why a pixel has its colour, and what each stage did to the frame.
#include "rastrum/explain.h"

#include <fmt/core.h>

#include <filesystem>
#include <span>

#include "commands.h"
#include "console.h"
#include "input.h"
#include "plan.h"
#include "rastrum/error.h"
#include "rastrum/file_io.h"
#include "values.h"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

void SaveReport(const std::string& page, const std::string& name,
                const std::vector<fs::path>& inputs) {
  if (name == "-") return fmt::print("{}", page);
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(name, input, ignored)) {
      throw Error(fmt::format("--output '{}': is the input, or another file that is read", name));
    }
  }
  WriteFileAtomically(name, std::as_bytes(std::span(page)));
}

}  // namespace

void CheckExplainArguments(const Arguments& arguments) {
  const RenderOptions& render = arguments.render;
  if (!arguments.pixel && (!arguments.output || arguments.json)) {
    throw Error(arguments.json ? "--json needs --pixel X,Y"
                               : "expected --pixel X,Y, or -o report.html for the whole frame");
  }
  if (const auto& at = arguments.pixel; at && (at->x >= render.width || at->y >= render.height)) {
    throw Error(fmt::format("--pixel '{},{}': the picture runs from 0,0 to {},{}", at->x, at->y,
                            render.width - 1, render.height - 1));
  }
  if (!arguments.output) return;
  const std::string extension = LowerCase(fs::path(*arguments.output).extension().string());
  if (*arguments.output == "-" ? arguments.pixel.has_value()
                               : extension != ".html" && extension != ".htm") {
    throw Error(fmt::format("--output '{}': the report needs an .html file", *arguments.output));
  }
  if (std::max(render.width, render.height) > kMaxReportSide) {
    throw Error(fmt::format("--size: a report has at most {} pixels a side", kMaxReportSide));
  }
}

void RunExplain(const Arguments& arguments) {
  std::vector<fs::path> inputs = NamedInputs(arguments);
  const Sequence::Frame frame = PlanSequence(arguments, LoadInput(arguments, inputs)).At(0);
  const Camera& camera = frame.cameras.front();
  RenderOptions options = PlanOptions(arguments);
  options.on_warning = PrintWarning;
  if (arguments.output) {
    const std::string title = fs::path(ModelName(arguments)).filename().string();
    SaveReport(FrameReport(frame.scene, camera, options, title), *arguments.output, inputs);
    options.on_warning = nullptr;
  }
  if (const auto& pixel = arguments.pixel) {
    const PixelExplanation why = ExplainPixel(frame.scene, camera, pixel->x, pixel->y, options);
    fmt::print("{}", arguments.json ? ToJson(why) : ToText(why));
  }
}

}  // namespace rastrum::cli
