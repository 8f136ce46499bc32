// One function for each subcommand. They throw on failure.
#pragma once

#include "arguments.h"

namespace rastrum::cli {

void RunInfo(const Arguments& arguments);
void RunVersion(const Arguments& arguments);

}  // namespace rastrum::cli
