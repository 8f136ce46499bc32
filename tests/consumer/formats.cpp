// Reads a model, draws it, and takes the picture through a PNG.
#include <rastrum/rastrum.h>

#include <string_view>

int main() {
  constexpr std::string_view kTriangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
  const rastrum::Scene scene =
      rastrum::LoadModelFromMemory(std::as_bytes(std::span(kTriangle)), {.format = "obj"});
  const rastrum::Image picture = rastrum::Render(scene, {.width = 32, .height = 32});
  const bool drawn = picture != rastrum::Image(32, 32);
  return drawn && rastrum::DecodeImage(rastrum::EncodeImage(picture, "png")) == picture ? 0 : 1;
}
