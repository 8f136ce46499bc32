// Shaders made of plain lambdas. They run in the same pipeline, one lane after another.
#include "shading/scalar.h"

#include <bit>
#include <memory>
#include <utility>

#include "rastrum/error.h"
#include "rastrum/shader.h"

namespace rastrum {
namespace {

struct Lambdas {
  ShaderLayout layout;
  Shader::VertexFunction vertex;
  Shader::FragmentFunction fragment;
};

template <class Vector>
Vector ReadLane(const Lanes<float>* rows, int row, int lane, Vector if_missing) {
  for (int i = 0; row >= 0 && i < Vector::length(); ++i) if_missing[i] = rows[row + i][lane];
  return if_missing;
}

void ShadeEachVertex(const void* uniforms, const VertexBatch& batch) {
  const auto& shader = *static_cast<const Lambdas*>(uniforms);
  for (ptrdiff_t group = 0; group < batch.groups; ++group) {
    const Lanes<float>* rows = batch.input + group * batch.rows.count;
    VertexLanes& out = batch.output[group];
    for (int lane = 0; lane < kLanes; ++lane) {
      const VertexOutput vertex =
          shader.vertex({.position = ReadLane(rows, 0, lane, glm::vec3(0)),
                         .normal = ReadLane(rows, batch.rows.normal, lane, glm::vec3(0)),
                         .color = ReadLane(rows, batch.rows.color, lane, kWhite),
                         .uv0 = ReadLane(rows, batch.rows.uv0, lane, glm::vec2(0)),
                         .uv1 = ReadLane(rows, batch.rows.uv1, lane, glm::vec2(0)),
                         .tangent = ReadLane(rows, batch.rows.tangent, lane, glm::vec4(0)),
                         .instance = *batch.instance});
      for (int i = 0; i < 4; ++i) out.clip_position[i][lane] = vertex.clip_position[i];
      for (int i = 0; i < shader.layout.varyings; ++i) out.varyings[i][lane] = vertex.varyings[i];
    }
  }
}

void ShadeEachFragment(const void* uniforms, const FragmentBatch& batch) {
  const auto& shader = *static_cast<const Lambdas*>(uniforms);
  FragmentInput in{};
  for (int group = 0; group < batch.groups; ++group) {
    FragmentLanes& lanes = batch.fragments[group];
    for (uint32_t live = lanes.live; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      in.pixel = {lanes.x[lane], lanes.y[lane]};
      in.front_facing = lanes.signed_w[lane] > 0;
      for (int i = 0; i < shader.layout.varyings; ++i) in.varyings[i] = lanes.varyings[i][lane];
      for (int i = 0; i < shader.layout.derivatives; ++i) {
        in.ddx[i] = lanes.ddx[i][lane];
        in.ddy[i] = lanes.ddy[i][lane];
      }
      const Color color = shader.fragment(in);
      for (int i = 0; i < 4; ++i) lanes.color[i][lane] = color[i];
    }
  }
}

Shader::BindFunction BindLambdas(Lambdas lambdas) {
  if (!lambdas.vertex || (!lambdas.fragment && !lambdas.layout.varyings_are_color)) {
    throw Error("a shader needs both a vertex and a fragment function");
  }
  return [shared = std::make_shared<const Lambdas>(std::move(lambdas))](
             const DrawUniforms& /*draw*/, Isa /*isa*/) {
    return BoundShader{shared, shared->layout, {ShadeEachVertex, ShadeEachFragment}};
  };
}

}  // namespace

Shader::Shader(const ShaderLayout& layout, VertexFunction vertex, FragmentFunction fragment)
    : Shader(BindLambdas({layout, std::move(vertex), std::move(fragment)})) {}

Color Texture::Sample(glm::vec2 uv, const Sampler& sampler, glm::vec2 duv_dx,
                      glm::vec2 duv_dy) const {
  static const auto kSample = RASTRUM_FOR_ISA(SupportedIsas().back(), SampleOne);
  return kSample(*this, sampler, uv, duv_dx, duv_dy);
}

}  // namespace rastrum
