#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rastrum/pipeline.h"

namespace rastrum {

inline constexpr int kSceneWidth = 150;
inline constexpr int kSceneHeight = 90;

struct TestScene {
  std::string name;
  // Makes its draws anew, so that clusters, mip levels and shadows are part of the test.
  std::function<std::vector<Draw>()> draws;
  FrameSettings settings{};
};

// Between them, these use every feature of rastrum::raster.
std::vector<TestScene> TestScenes();

}  // namespace rastrum
