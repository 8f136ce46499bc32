#pragma once

#include <vector>

#include "rastrum/pipeline.h"

namespace rastrum {

// Draws a frame `factor` times as wide and high as `picture`, with lines and points as much
// thicker, and averages it into `picture` in linear light, weighted by alpha. The large frame is
// made a piece at a time, so memory does not grow with it.
void DrawSupersampled(std::vector<Draw> draws, const FrameSettings& settings, int factor,
                      Image& picture);

}  // namespace rastrum
