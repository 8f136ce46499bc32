// One function for each subcommand. They throw on failure.
#pragma once

#include "arguments.h"

namespace rastrum::cli {

// Thrown by a subcommand that has finished and reported, to exit with 1 and no further message.
struct Unsuccessful {};

void RunCompare(const Arguments& arguments);
void RunManual(const Arguments& arguments);
void RunRender(const Arguments& arguments);
void RunInfo(const Arguments& arguments);
void RunBench(const Arguments& arguments);
void RunVersion(const Arguments& arguments);
void RunExplain(const Arguments& arguments);
void RunView(const Arguments& arguments);

// Throws if `explain` has nothing to do, or options that do not go together.
void CheckExplainArguments(const Arguments& arguments);

}  // namespace rastrum::cli
