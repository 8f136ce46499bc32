// One function for each subcommand. They throw on failure.
#pragma once

#include "arguments.h"

namespace rastrum::cli {

void RunRender(const Arguments& arguments);
void RunInfo(const Arguments& arguments);
void RunBench(const Arguments& arguments);
void RunVersion(const Arguments& arguments);

}  // namespace rastrum::cli
