// The pictures that a command line asks for, and where they go.
#pragma once

#include "arguments.h"
#include "rastrum/sequence_io.h"

namespace rastrum::cli {

// Throws if --output cannot be written, as far as that can be told without the model.
Output PlanOutput(const Arguments& arguments);

// Reads the panorama, if there is one.
RenderOptions PlanOptions(const Arguments& arguments);

// Throws if the model lacks a camera or an animation that is asked for.
Sequence PlanSequence(const Arguments& arguments, const PreparedScene& scene);

}  // namespace rastrum::cli
