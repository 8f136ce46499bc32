// A shader made of two lambdas: one ripples the surface, and the other shows its normals.
#include "rastrum/image_io.h"
#include "torus.h"

int main() {
  const rastrum::Shader ripples(
      {.varyings = 3, .moves_vertices = true},
      [](const rastrum::VertexInput& in) {
        const float wave = std::sin(in.uv0.x * 24 * std::numbers::pi_v<float>);
        const glm::vec4 position(in.position + 0.04F * wave * in.normal, 1);
        return rastrum::VertexOutput{.clip_position = in.instance.object_to_clip * position,
                                     .varyings = {in.normal.x, in.normal.y, in.normal.z}};
      },
      [](const rastrum::FragmentInput& in) {
        const glm::vec3 normal(in.varyings[0], in.varyings[1], in.varyings[2]);
        return rastrum::Color(normal * 0.5F + 0.5F, 1);
      });

  const std::vector<rastrum::Draw> draws{{Torus(), ripples, TorusView()}};
  rastrum::Framebuffer target{.color = rastrum::Image(640, 480)};
  rastrum::DrawFrame(draws, target,
                     {.clear = rastrum::kBlack, .encoding = rastrum::Encoding::kLinear});
  rastrum::SaveImage(target.color, "lambda_shader.png");
}
