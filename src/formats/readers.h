// The model readers. Each has a row in the table in load.cpp.
#pragma once

#include "formats/load_context.h"
#include "rastrum/scene.h"

namespace rastrum {

Scene ReadGltf(LoadContext& context);

}  // namespace rastrum
