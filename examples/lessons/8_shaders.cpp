// Lesson 8: lighting, and a shader of your own.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "lesson.h"
#include "rastrum/surface_shader.h"
#include "rastrum/transform.h"
#include "toon_shader.h"

using glm::vec3;

constexpr int kSize = 200;
constexpr vec3 kEye(0, 0, 4);
constexpr vec3 kToLight(-0.48, 0.6, 0.64);
constexpr vec3 kBaseColor(0.6, 0.16, 0.04);

// A cube with finely divided faces, blown up into a ball.
rastrum::Mesh Ball() {
  constexpr int kSteps = 24;
  rastrum::MeshData data;
  for (int cell = 0; cell < 6 * kSteps * kSteps; ++cell) {
    const int face = cell / (kSteps * kSteps);
    const int turn = face < 3 ? 1 : 2;  // keeps every face counter-clockwise from outside
    for (const int corner : {0, 1, 3, 0, 3, 2}) {
      vec3 p(face < 3 ? kSteps : 0);
      p[(face + turn) % 3] = cell % kSteps + (corner & 1);
      p[(face + 2 * turn) % 3] = cell / kSteps % kSteps + (corner >> 1);
      data.positions.push_back(glm::normalize(p - kSteps / 2.F));
    }
  }
  data.normals = data.positions;
  return rastrum::Mesh(std::move(data));
}

vec3 Lambert(vec3 normal, vec3 /*to_eye*/) {
  return kBaseColor * std::max(glm::dot(normal, kToLight), 0.F);
}

vec3 BlinnPhong(vec3 normal, vec3 to_eye) {
  constexpr int kShininess = 126;
  const vec3 halfway = glm::normalize(kToLight + to_eye);
  float highlight = 0.04F * (kShininess + 8) / 8;
  for (int i = 0; i < kShininess; ++i) highlight *= std::max(glm::dot(normal, halfway), 0.F);
  return (kBaseColor + highlight) * std::max(glm::dot(normal, kToLight), 0.F);
}

vec3 Cartoon(vec3 normal, vec3 to_eye) {
  const float band = std::floor(std::clamp(glm::dot(normal, kToLight), 0.F, 1.F) * 2.5F);
  if (glm::dot(normal, to_eye) < 0.25F) return vec3(0);
  return kBaseColor * (0.2F + 0.4F * band);
}

rastrum::Shader FromLambdas(vec3 (*light)(vec3 normal, vec3 to_eye)) {
  const auto vertex = [](const rastrum::VertexInput& in) {
    const vec3 n = in.instance.normal_to_world * in.normal;
    const vec3 p = in.instance.object_to_world * glm::vec4(in.position, 1);
    return rastrum::VertexOutput{.varyings = {n.x, n.y, n.z, p.x, p.y, p.z}};
  };
  const auto fragment = [light](const rastrum::FragmentInput& in) {
    const vec3 normal(in.varyings[0], in.varyings[1], in.varyings[2]);
    const vec3 position(in.varyings[3], in.varyings[4], in.varyings[5]);
    return Color(light(glm::normalize(normal), glm::normalize(kEye - position)), 1);
  };
  return {{.varyings = 6}, vertex, fragment};
}

Image Draw(const rastrum::Shader& shader) {
  const std::vector<rastrum::Draw> draws{
      {Ball(), shader, {rastrum::LookAt(kEye, {0, 0, 0}), rastrum::Perspective(33, 1, 1, 10)}}};
  rastrum::Framebuffer target{.color = Image(kSize, kSize)};
  rastrum::DrawFrame(draws, target, {.clear = rastrum::SrgbToLinear(ToColor(kPaper))});
  return target.color;
}

int main() {
  // The built-in shininess is 2 / roughness^4 - 2, and a light of intensity pi shows the base
  // colour.
  const Image built_in = Draw(rastrum::SurfaceShader(
      rastrum::Shading::kBlinnPhong,
      {.base_color = {kBaseColor, 1}, .roughness = std::sqrt(0.125F)},
      {.lights = {{.intensity = std::numbers::pi_v<float>, .direction = -kToLight}}}));
  const Image shiny = Draw(FromLambdas(BlinnPhong));
  Check(CountDifferences(shiny, built_in, 1) == 0, "the lambda matches the built-in Blinn-Phong");

  const Toon toon{.color = kBaseColor, .to_light = kToLight};
  const Image vectorised = Draw(rastrum::Shader::Vectorized({.varyings = 3}, toon));
  // The two find the way to the eye differently, so rounding may tip a pixel of the outline.
  Check(CountDifferences(Draw(FromLambdas(Cartoon)), vectorised) <= 4,
        "the vectorised toon shader matches the lambda");
  return Finish("8_shaders",
                {Figure(Draw(FromLambdas(Lambert))), Figure(shiny), Figure(vectorised)});
}
