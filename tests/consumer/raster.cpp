// Draws a triangle with a vectorised shader of its own, on every instruction set.
#include <rastrum/isa.h>
#include <rastrum/pipeline.h>

#include "tint_shader.h"

int main() {
  const rastrum::Mesh triangle({.positions = {{-1, -1, 0.5}, {1, -1, 0.5}, {0, 1, 0.5}}});
  const std::vector<rastrum::Draw> draws{
      {triangle, rastrum::Shader::Vectorized({.varyings = 0}, Tint{{1, 0, 1}})}};
  for (const rastrum::Isa isa : rastrum::SupportedIsas()) {
    rastrum::Framebuffer target{.color = rastrum::Image(16, 16)};
    rastrum::DrawFrame(draws, target, {.clear = rastrum::kBlack, .isa = isa});
    if (target.color(8, 8) != rastrum::Rgba8{255, 0, 255, 255}) return 1;
    if (target.color(0, 0) != rastrum::Rgba8{0, 0, 0, 255}) return 1;
  }
}
