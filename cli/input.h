#pragma once

#include <string>

#include "arguments.h"
#include "rastrum/scene.h"

namespace rastrum::cli {

// What messages call the model.
std::string ModelName(const Arguments& arguments);

// Loads the model that the command line names, and prints the loader's warnings.
Scene LoadInput(const Arguments& arguments);

}  // namespace rastrum::cli
