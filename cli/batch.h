#pragma once

#include "arguments.h"

namespace rastrum::cli {

// Whether a `render` command line names many models, or asks for what only a batch does.
bool IsBatch(const Arguments& arguments);

void RunBatch(const Arguments& arguments);

}  // namespace rastrum::cli
