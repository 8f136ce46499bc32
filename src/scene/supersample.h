#pragma once

#include <functional>
#include <vector>

#include "rastrum/pipeline.h"

namespace rastrum {

// Gives the draws for one piece of the large frame. `piece` is in the pixels of the small one.
using DrawsOfPiece = std::function<std::vector<Draw>(const Rect& piece)>;

// A piece of a grid of the picture's size, as the large frame needs it.
Grid<float> Enlarged(const Grid<float>& grid, const Rect& piece, int factor);

// Draws a frame `factor` times as wide and high as `picture`, with lines and points as much
// thicker, and averages it into `picture` in linear light, weighted by alpha. The large frame is
// made a piece at a time, so memory does not grow with it.
void DrawSupersampled(const DrawsOfPiece& draws_of, const FrameSettings& settings, int factor,
                      Image& picture);

}  // namespace rastrum
