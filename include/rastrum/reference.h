// The plain rasterizer: one triangle and one pixel at a time, with no threads, tiles or SIMD. Read
// it first. It is also the oracle that the fast pipeline is tested against.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec4.hpp>

#include "rastrum/color.h"
#include "rastrum/image.h"

namespace rastrum::reference {

struct Vertex {
  glm::vec4 clip_position;
  Color color;
};

struct Frame {
  Frame(int width, int height);

  Grid<Color> color;
  Grid<double> depth;      // 1 on the near plane and 0 on the far plane, like Framebuffer::depth
  Grid<int32_t> triangle;  // the id of what shows, or -1
};

// Draws either winding, where it is closer than what is there.
void DrawTriangle(const std::array<Vertex, 3>& corners, int32_t id, Frame& frame);

}  // namespace rastrum::reference
