#pragma once

#include "rastrum/pipeline.h"
#include "scene/prepared_state.h"

namespace rastrum {

// The camera's matrices in unit space. Near and far planes that it leaves unset enclose as much of
// the scene as lies in front of it, and `margin` times its diagonal around it. Throws if the camera
// is out of range.
View ViewOf(const PreparedScene::State& scene, const Camera& camera, double aspect,
            double margin = 0);

// Keeps everything in its place in the picture, but closer in depth by the length that `share` of
// the picture's height spans there. So lines win over the faces that they lie in, at any scale.
View DrawnNearer(View view, double share);

}  // namespace rastrum
