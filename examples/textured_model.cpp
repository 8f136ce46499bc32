// A lit, textured and anti-aliased model through DrawFrame().
#include "rastrum/image_io.h"
#include "rastrum/surface_shader.h"
#include "torus.h"

int main() {
  rastrum::Image checks(24, 10, {235, 230, 215, 255});
  for (int y = 0; y < checks.height(); ++y) {
    for (int x = y % 2; x < checks.width(); x += 2) checks(x, y) = {20, 90, 160, 255};
  }
  const rastrum::Material material{
      .base_color_map = {rastrum::Texture(checks), {.magnify = rastrum::Filter::kNearest}},
      .roughness = 0.3F};
  const rastrum::Lighting lighting{
      .lights = {{.intensity = 2.5F, .direction = {1, -1.5, -1}}},
      .environment = {.map = rastrum::Environment::Studio(), .intensity = 0.3F},
      .tone_map = rastrum::ToneMap::kNeutral};

  const std::vector<rastrum::Draw> draws{
      {.mesh = Torus(),
       .shader = rastrum::SurfaceShader(rastrum::Shading::kPbr, material, lighting),
       .view = TorusView(),
       .state = {.cull = rastrum::Cull::kBack}}};
  rastrum::Framebuffer target{.color = rastrum::Image(640, 480)};
  rastrum::DrawFrame(draws, target, {.clear = rastrum::kWhite, .samples = 4});
  rastrum::SaveImage(target.color, "textured_model.png");
}
