// Draws with the vectorised shader in toon_shader.cpp.
#include "rastrum/image_io.h"
#include "toon_shader.h"
#include "torus.h"

int main() {
  const Toon toon{.color = {1, 0.35, 0.08}, .to_light = {-0.48, 0.8, 0.36}};
  const std::vector<rastrum::Draw> draws{
      {Torus(), rastrum::Shader::Vectorized({.varyings = 3}, toon), TorusView()}};
  rastrum::Framebuffer target{.color = rastrum::Image(640, 480)};
  rastrum::DrawFrame(draws, target, {.clear = rastrum::kWhite});
  rastrum::SaveImage(target.color, "toon.png");
}
