// rastrum compare, and render --reference.
#include "compare.h"

#include <fmt/core.h>

#include <system_error>

#include "commands.h"
#include "console.h"
#include "rastrum/compare.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum::cli {
namespace {

namespace fs = std::filesystem;

void CheckApart(const char* option, const std::optional<std::string>& written, const char* role,
                const std::string& kept) {
  std::error_code ignored;
  if (written && (fs::equivalent(*written, kept, ignored) ||
                  fs::absolute(*written, ignored).lexically_normal() ==
                      fs::absolute(kept, ignored).lexically_normal())) {
    throw Error(fmt::format("{} '{}': is {}", option, *written, role));
  }
}

void Report(const Arguments& arguments, const Comparison& comparison) {
  if (arguments.golden.diff) SaveImage(comparison.difference, *arguments.golden.diff);
  if (arguments.json) {
    fmt::print(R"({{"same": {}, "differing_pixels": {}, "max_difference": {}, "psnr": {}, )"
               R"("sizes": [[{}, {}], [{}, {}]]}})"
               "\n",
               comparison.same, comparison.differing_pixels, comparison.max_difference,
               JsonNumber(comparison.psnr_db), comparison.first_size.x, comparison.first_size.y,
               comparison.second_size.x, comparison.second_size.y);
  } else {
    fmt::print("{}\n", comparison.Summary());
  }
  if (!comparison.same) throw Unsuccessful();
}

}  // namespace

void CheckReference(const Arguments& arguments) {
  const GoldenArguments& golden = arguments.golden;
  if (!golden.reference) return;
  if (arguments.output == "-") throw Error("--reference needs standard output for its report");
  if (arguments.all_cameras) throw Error("--reference compares one picture; choose one camera");
  std::error_code ignored;
  if (!fs::exists(*golden.reference, ignored)) {
    throw Error(fmt::format("--reference '{}': no such file; write it with -o", *golden.reference));
  }
  CheckApart("--output", arguments.output, "the reference", *golden.reference);
  CheckApart("--diff", golden.diff, "the reference", *golden.reference);
  CheckApart("--diff", golden.diff, "the input file", arguments.model);
  if (arguments.output) CheckApart("--diff", golden.diff, "the output", *arguments.output);
  const GroundTruthFiles& truth = arguments.ground_truth;
  for (const std::string& file : {truth.depth, truth.normal, truth.instance, truth.face}) {
    if (!file.empty()) CheckApart("--diff", golden.diff, "a ground truth output", file);
  }
}

void CompareWithReference(const Arguments& arguments, const Image& picture) {
  const GoldenArguments& golden = arguments.golden;
  if (!golden.reference) return;
  Report(arguments, CompareWithGolden(picture, *golden.reference, golden.options));
}

void RunCompare(const Arguments& arguments) {
  const GoldenArguments& golden = arguments.golden;
  for (const std::string& picture : golden.pictures) {
    CheckApart("--diff", golden.diff, "one of the pictures", picture);
  }
  Report(arguments, CompareImageFiles(golden.pictures[0], golden.pictures[1], golden.options));
}

}  // namespace rastrum::cli
