// Golden images: what `compare` and `render --reference` share.
#pragma once

#include <filesystem>

#include "arguments.h"
#include "rastrum/image.h"

namespace rastrum::cli {

// Throws if --reference cannot be read, or if the files to be written would replace an input.
void CheckReference(const Arguments& arguments);

// Prints how `picture` compares with --reference, and writes --diff. Throws Unsuccessful if they
// differ.
void CompareWithReference(const Arguments& arguments, const Image& picture);

}  // namespace rastrum::cli
