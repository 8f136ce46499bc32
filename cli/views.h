// The pictures that a command line asks for: from which cameras, and into which files.
#pragma once

#include <filesystem>
#include <vector>

#include "arguments.h"
#include "rastrum/prepared_scene.h"

namespace rastrum::cli {

struct OutputView {
  Camera camera;
  std::filesystem::path file;  // empty without --output
};

// Throws if --output cannot be written, as far as that can be told without the model.
void CheckOutput(const Arguments& arguments);

// Throws if a camera is missing, or if any of the files cannot be written.
std::vector<OutputView> PlanViews(const Arguments& arguments, const PreparedScene& scene);

}  // namespace rastrum::cli
