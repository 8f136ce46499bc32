#pragma once

#include "rastrum/pipeline.h"
#include "scene/prepared_state.h"

namespace rastrum {

// The camera's matrices in unit space. Near and far planes that it leaves unset enclose as much of
// the scene as lies in front of it. Throws if the camera is out of range.
View ViewOf(const PreparedScene::State& scene, const Camera& camera, double aspect);

}  // namespace rastrum
