// GLSL for one part of a workload. Its lights and material are constants in the source, and what
// the part does not use is left out, so llvmpipe does no needless work.
#pragma once

#include <string>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

struct GlShaders {
  std::string vertex;
  std::string fragment;
  std::vector<TextureMap> maps;  // by texture unit
};

// The vertex shader may read `position`, `normal`, `color`, `uv0`, `uv1` and `tangent`, and the
// matrices `object_to_clip`, `object_to_eye` (transposed) and `normal_to_world`, which are
// attributes if the part has several instances and uniforms if not. Eye space is world space with
// the eye at 0.
GlShaders WriteShaders(const Part& part, const Workload& workload, bool encode_srgb);

glm::dvec3 EyePosition(const View& view);

}  // namespace rastrum::bench
