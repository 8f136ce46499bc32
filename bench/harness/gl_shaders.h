// GLSL for one part of a workload. Its lights and material are constants in the source, and what
// the part does not use is left out, so llvmpipe does no needless work.
#pragma once

#include <string>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

// Texture units after those of the maps.
inline constexpr int kEnvironmentUnit = 8;
inline constexpr int kShadowUnit = 9;
// The environment's cube has a mip level for each fifth of roughness, and holds radiance up to
// this.
inline constexpr float kBrightestRadiance = 32;

struct GlShaders {
  std::string vertex;
  std::string fragment;
  std::vector<TextureMap> maps;  // by texture unit
};

// The vertex shader may read `position`, `normal`, `color`, `uv0`, `uv1` and `tangent`, and the
// matrices `object_to_clip`, `object_to_eye` (transposed) and `normal_to_world`, which are
// attributes if the part has several instances and uniforms if not. Eye space is world space with
// the eye at 0. A skinned part also reads `joints`, `weights` and the uniform `joint_matrices`.
GlShaders WriteShaders(const Part& part, const Workload& workload, bool encode_srgb);

// What the light of a shadowed workload sees.
View ShadowView(const Workload& workload);

glm::dvec3 EyePosition(const View& view);

}  // namespace rastrum::bench
