// rastrum render: a picture for each view and frame.
#include <optional>

#include "batch.h"
#include "commands.h"
#include "compare.h"
#include "console.h"
#include "input.h"
#include "interruption.h"
#include "plan.h"
#include "progress.h"
#include "rastrum/error.h"

namespace rastrum::cli {
namespace {

void Save(const Sequence& sequence, RenderOptions options, Output output) {
  std::optional<DeferredInterruption> interruption;
  if (output.name != "-") interruption.emplace();
  ProgressBar bar;
  output.on_progress = [&bar](size_t done, size_t total) {
    DeferredInterruption::Check();
    bar.Show(done, total);
  };
  options.on_warning = [&bar](const std::string& warning) {
    bar.Erase();
    PrintWarning(warning);
  };
  SaveSequence(sequence, options, output);
}

}  // namespace

void RunRender(const Arguments& arguments) {
  if (IsBatch(arguments)) return RunBatch(arguments);
  CheckReference(arguments);
  Output output = PlanOutput(arguments);
  RenderOptions options = PlanOptions(arguments);
  const Sequence sequence = PlanSequence(arguments, LoadInput(arguments, output.inputs));
  const GoldenArguments& golden = arguments.golden;
  if (golden.reference && sequence.frame_count() > 1) {
    throw Error("--reference compares one picture; choose one frame");
  }
  if (golden.diff) CheckOutput({.name = *golden.diff, .inputs = output.inputs});

  if (arguments.saves()) Save(sequence, options, output);
  if (golden.reference) {
    if (!arguments.output) options.on_warning = PrintWarning;
    const Sequence::Frame frame = sequence.At(0);
    CompareWithReference(arguments, RenderSheet(frame.scene, frame.cameras, options));
  }
}

}  // namespace rastrum::cli
