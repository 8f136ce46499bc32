// rastrum render, of many models.
#include "batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <system_error>

#include "commands.h"
#include "console.h"
#include "input.h"
#include "interruption.h"
#include "plan.h"
#include "progress.h"
#include "rastrum/error.h"

namespace rastrum::cli {
namespace {

using Status = BatchResult::Status;

bool OutputHas(const Arguments& arguments, std::initializer_list<const char*> fields) {
  return arguments.output && std::ranges::any_of(fields, [&](const char* field) {
           return arguments.output->find(field) != std::string::npos;
         });
}

void CheckBatch(const Arguments& arguments) {
  if (arguments.golden.reference) throw Error("--reference compares one picture, not a batch");
  if (!arguments.ground_truth.empty()) {
    throw Error("--depth, --normal, --instance and --face take one model, not a batch");
  }
  if (std::ranges::count(arguments.models, "-") > 0) {
    throw Error("a batch reads files, not standard input");
  }
  // Camera 11 of "part" and camera 1 of "part1" would share a name.
  if (arguments.all_cameras && OutputHas(arguments, {"}{view}", "{view}{"})) {
    throw Error("--output: with --camera all, set {view} apart, as in {path}-{view}.png");
  }
}

}  // namespace

bool IsBatch(const Arguments& arguments) {
  const BatchOptions& batch = arguments.batch;
  std::error_code ignored;
  return arguments.models.size() > 1 || std::filesystem::is_directory(arguments.model, ignored) ||
         OutputHas(arguments, {"{path}", "{name}", "{ext}"}) || batch.skip_existing ||
         batch.dry_run || batch.timeout_seconds || batch.shard_count > 1 ||
         (arguments.json && !arguments.golden.reference);
}

void RunBatch(const Arguments& arguments) {
  CheckBatch(arguments);
  const std::vector<BatchItem> items = PlanBatch({arguments.models.begin(), arguments.models.end()},
                                                 {.name = arguments.output.value_or(""),
                                                  .format = arguments.output_format,
                                                  .inputs = NamedInputs(arguments)});

  const DeferredInterruption interruption;
  ProgressBar bar("files");
  std::map<Status, size_t> counts;
  BatchOptions options = arguments.batch;
  options.load = arguments.load;
  options.render = PlanOptions(arguments);
  Arguments one = arguments;
  options.plan_sequence = [&one](const PreparedScene& scene, const std::filesystem::path& input) {
    one.model = input.string();
    return PlanSequence(one, scene);
  };
  options.on_progress = [&bar](size_t done, size_t total) {
    DeferredInterruption::Check();
    if (done > 0) bar.Show(done, total);
  };
  options.on_result = [&](const BatchResult& result) {
    ++counts[result.status];
    if (arguments.json || options.dry_run || !result.warnings.empty() || !result.error.empty()) {
      bar.Erase();
    }
    for (const std::string& warning : result.warnings) PrintWarning(warning);
    if (result.status == Status::kFailed) PrintError(result.error);
    if (!arguments.json && !options.dry_run) return;
    fmt::print("{}\n", result.Json());
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
  };
  RenderBatch(items, options);

  bar.Erase();
  if (options.dry_run) return;
  fmt::print(stderr, "rastrum: {} rendered, {} skipped, {} failed\n", counts[Status::kOk],
             counts[Status::kSkipped], counts[Status::kFailed]);
  if (counts[Status::kFailed] > 0) throw Unsuccessful();
}

}  // namespace rastrum::cli
