// Times the toon shader of examples/ against the built-in Blinn-Phong at its cheapest.
#include <array>
#include <cstdio>

#include "best_time.h"
#include "rastrum/surface_shader.h"
#include "rastrum/threads.h"
#include "toon_shader.h"
#include "torus.h"

namespace {

void Compare(const char* name, const rastrum::View& view, int threads) {
  const Toon toon{.color = {1, 0.35, 0.08}, .to_light = {-0.48, 0.8, 0.36}};
  const rastrum::Shader built_in =
      rastrum::SurfaceShader(rastrum::Shading::kBlinnPhong, {.base_color = {toon.color, 1}},
                             {.lights = {{.intensity = 3, .direction = -toon.to_light}}});
  const rastrum::Mesh torus = Torus();
  const std::array<rastrum::Draw, 2> draws{
      {{torus, rastrum::Shader::Vectorized({.varyings = 3}, toon), view}, {torus, built_in, view}}};

  const rastrum::ThreadLimit limit(threads);
  rastrum::Framebuffer target{.color = rastrum::Image(1440, 1080)};
  std::array<BestTime, 2> times;
  for (int frame = 0; frame < 400; ++frame) {
    times[frame % 2].Run([&] { rastrum::DrawFrame({&draws[frame % 2], 1}, target); });
  }
  std::printf("| %s | %d | %.2f | %.2f | %.2f |\n", name, threads, times[0].milliseconds,
              times[1].milliseconds, times[0].milliseconds / times[1].milliseconds);
}

}  // namespace

int main() {
  std::printf("%s\n\n", rastrum::IsaName(rastrum::SupportedIsas().back()).data());
  std::printf("| view | threads | toon, ms | Blinn-Phong, ms | ratio |\n|---|--:|--:|--:|--:|\n");
  const rastrum::View close{TorusView().world_to_view, rastrum::Perspective(15, 4.0 / 3, 1, 10)};
  for (const int threads : {1, rastrum::ThreadCount()}) {
    Compare("whole", TorusView(), threads);
    Compare("close", close, threads);
  }
}
