// The model readers. Each has a row in the table in load.cpp.
#pragma once

#include "formats/load_context.h"
#include "rastrum/scene.h"

namespace rastrum {

Scene Read3mf(LoadContext& context);
Scene ReadGltf(LoadContext& context);
Scene ReadObj(LoadContext& context);
Scene ReadOff(LoadContext& context);
Scene ReadPly(LoadContext& context);
Scene ReadStl(LoadContext& context);
// Only in a build that found Assimp.
Scene ReadWithAssimp(LoadContext& context);

}  // namespace rastrum
