#pragma once

#include "rastrum/light.h"
#include "rastrum/render.h"
#include "scene/prepared_state.h"

namespace rastrum {

// The lights that the options ask for, in unit space.
Lighting LightingOf(const PreparedScene::State& scene, const Camera& camera,
                    const RenderOptions& options);

}  // namespace rastrum
