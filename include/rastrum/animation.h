// Playing the animations that came with a model.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rastrum/scene.h"

namespace rastrum {

struct AnimationInfo {
  std::string name{};   // may be empty
  double duration = 0;  // in seconds, from zero to the last key
};

// In the order of the file.
std::vector<AnimationInfo> Animations(const Scene& scene);

// The scene `seconds` into an animation, which holds still before its first key and after its last.
// Objects, cameras and lights are made anew from the file's nodes, in the same order as on loading;
// the rest is copied from `scene`. Meshes that the animation does not deform are shared, not
// copied. Throws if there is no such animation or the time is not finite.
Scene Pose(const Scene& scene, size_t animation, double seconds);

}  // namespace rastrum
