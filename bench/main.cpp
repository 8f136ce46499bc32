// Draws the same scenes with Rastrum and with llvmpipe, and compares times and pictures.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/gl_context.h"
#include "measure.h"
#include "models.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"
#include "rastrum/threads.h"
#include "report.h"

namespace rastrum::bench {
namespace {

struct Options {
  Method method{.isa = SupportedIsas().back()};
  std::vector<std::string> filter;
  std::vector<std::string> models;
  std::string corpus;
  std::string save_folder;
  int threads = 0;
  bool alone = false;
  bool json = false;
};

void Declare(CLI::App& app, Options& options) {
  Method& method = options.method;
  app.add_option("--filter", options.filter, "Run only these workloads, such as pbr,street")
      ->delimiter(',');
  app.add_option("--model", options.models, "Run these files instead of the usual workloads")
      ->check(CLI::ExistingFile);
  app.add_option("--corpus", options.corpus, "Add real models from this folder")
      ->envname("RASTRUM_CORPUS");
  app.add_option_function<std::vector<int>>(
         "--size",
         [&method](const std::vector<int>& sides) {
           method.scene.width = sides.front();
           method.scene.height = sides.back();
         },
         "N or WxH, in pixels (1920x1080)")
      ->delimiter('x')
      ->expected(1, 2)
      ->check(CLI::Range(1, kMaxImageSide));
  app.add_option("--scale", method.scene.scale, "Multiplies the heavy workloads' primitives (1)")
      ->check(CLI::Range(0.001, 100.0));
  app.add_option("--seed", method.scene.seed, "Varies the generated workloads (1)");
  app.add_option("--samples", method.samples, "MSAA for both sides: 1, 4 or 8 (1)")
      ->check(CLI::IsMember({1, 4, 8}));
  app.add_option("--threads", options.threads, "For both sides (one for each CPU)")
      ->check(CLI::Range(1, kMaxThreads));
  app.add_option_function<std::string>(
      "--isa", [&method](const std::string& name) { method.isa = IsaFromName(name); },
      "Rastrum's instruction set (the fastest)");
  auto* seconds = app.add_option("--seconds", method.seconds, "Time to spend on each workload (1)")
                      ->check(CLI::Range(0.0, 1e6));
  app.add_option("--repeat", method.rounds, "A number of rounds instead")
      ->check(CLI::Range(1, 1'000'000'000))
      ->excludes(seconds);
  app.add_flag("--alone", options.alone, "Run Rastrum without llvmpipe, as for profiling");
  app.add_flag("--scaling", method.scaling, "Add the gain over one thread, and the serial share");
  app.add_option("--save", options.save_folder, "Write both sides' pictures to this folder");
  app.add_flag("--json", options.json, "Print JSON instead of a table");
}

std::vector<Recipe> AllRecipes(const Options& options) {
  std::vector<Recipe> recipes;
  for (const std::string& path : options.models) recipes.push_back(ModelWorkload(path));
  if (!recipes.empty()) return recipes;
  recipes = GeneratedWorkloads();
  if (!options.corpus.empty()) {
    for (Recipe& recipe : CorpusWorkloads(options.corpus)) recipes.push_back(std::move(recipe));
  }
  std::stable_partition(recipes.begin(), recipes.end(),
                        [](const Recipe& recipe) { return !recipe.extra; });
  return recipes;
}

std::vector<Recipe> ChosenRecipes(const Options& options) {
  std::vector<Recipe> all = AllRecipes(options);
  if (options.filter.empty()) return all;
  std::vector<Recipe> chosen;
  for (const std::string& name : options.filter) {
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Recipe& recipe) { return recipe.name == name; });
    if (found == all.end()) {
      const auto names = CLI::detail::join(all, [](const Recipe& recipe) { return recipe.name; });
      throw Error(fmt::format("--filter: no workload is called '{}'; there are {}", name, names));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

void SavePictures(const Measurement& measurement, const std::string& stem) {
  SaveImage(measurement.rastrum.picture, stem + ".rastrum.png");
  if (measurement.llvmpipe) SaveImage(measurement.llvmpipe->picture, stem + ".llvmpipe.png");
}

void Show(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

void Run(const Options& options) {
  const std::vector<Recipe> recipes = ChosenRecipes(options);
  if (!options.save_folder.empty()) std::filesystem::create_directories(options.save_folder);
  const ThreadLimit limit(options.threads);
  std::optional<GlContext> context;
  if (!options.alone) context.emplace(ThreadCount());

  Report report(options.method, context ? std::optional(context->description()) : std::nullopt);
  if (!options.json) Show(report.MarkdownHead());
  for (const Recipe& recipe : recipes) {
    Workload workload;
    try {
      workload = recipe.make(options.method.scene);
    } catch (const Error& error) {
      if (!options.models.empty()) throw;
      fmt::print(stderr, "rastrum_bench: skipping {}: {}\n", recipe.name, error.what());
      report.Skip(recipe);
      continue;
    }
    workload.samples = options.method.samples;
    const Measurement measurement = Measure(workload, options.method, context.has_value());
    report.Add(recipe, measurement);
    if (!options.json) Show(report.MarkdownLastRow());
    if (!options.save_folder.empty()) {
      SavePictures(measurement, options.save_folder + "/" + recipe.name);
    }
  }
  if (report.empty()) throw Error("no workload could be run");
  Show(options.json ? report.Json() : report.MarkdownFoot());
}

}  // namespace
}  // namespace rastrum::bench

int main(int argc, char** argv) try {
  CLI::App app("Times Rastrum against Mesa's llvmpipe on the same scenes.", "rastrum_bench");
  rastrum::bench::Options options;
  rastrum::bench::Declare(app, options);
  CLI11_PARSE(app, argc, argv);
  rastrum::bench::Run(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rastrum_bench: %s\n", error.what());
  return 1;
}
