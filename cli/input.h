#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "arguments.h"
#include "rastrum/scene.h"

namespace rastrum::cli {

// What messages call the model.
std::string ModelName(const Arguments& arguments);

// The files that the command line names to be read, which no output may replace.
std::vector<std::filesystem::path> NamedInputs(const Arguments& arguments);

// Loads the model that the command line names, and prints the loader's warnings.
Scene LoadInput(const Arguments& arguments);
// Also adds the side files that it reads to `inputs`.
Scene LoadInput(const Arguments& arguments, std::vector<std::filesystem::path>& inputs);

}  // namespace rastrum::cli
