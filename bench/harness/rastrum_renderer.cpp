#include "harness/rastrum_renderer.h"

namespace rastrum::bench {
namespace {

Draw ToDraw(const Part& part, const Workload& workload) {
  const Material& material = part.material;
  const bool blended = material.alpha_mode == AlphaMode::kBlend;
  DrawState state{.cull = material.double_sided ? Cull::kNone : Cull::kBack,
                  .depth_test = workload.depth_test ? DepthTest::kCloser : DepthTest::kAlways,
                  .depth_write = workload.depth_test && !blended,
                  .blend = blended ? Blend::kOver : Blend::kOff};
  if (material.alpha_mode == AlphaMode::kMask) state.alpha_cutoff = material.alpha_cutoff;
  return {.mesh = part.mesh,
          .shader = part.shading ? SurfaceShader(*part.shading, material,
                                                 {workload.lights, {workload.environment}})
                                 : VertexColorShader(),
          .view = workload.view,
          .state = state,
          .instances = part.instances};
}

}  // namespace

RastrumRenderer::RastrumRenderer(const Workload& workload, int width, int height,
                                 std::optional<Isa> isa)
    : workload_(workload),
      settings_{.clear = ClearColor(workload.encoding),
                .encoding = workload.encoding,
                .samples = workload.samples,
                .isa = isa},
      target_{.color = Image::Uninitialized(width, height)} {
  for (const Part& part : workload.parts) {
    if (!part.skin.joint_matrices.empty()) {
      skinned_.emplace_back(
          draws_.size(),
          MeshPart{.mesh = part.mesh, .influences = {{part.skin.joints, part.skin.weights}}});
    }
    draws_.push_back(ToDraw(part, workload));
  }
  Prepare(draws_);
}

void RastrumRenderer::DrawFrame() {
  for (const auto& [draw, rest] : skinned_) {
    const Deformation pose{.part = &rest,
                           .joint_matrices = workload_.parts[draw].skin.joint_matrices};
    draws_[draw].mesh = Deform({&pose, 1}).front();
  }
  if (workload_.shadowed) {
    Light& sun = workload_.lights.front();
    sun.shadow = CastShadows(draws_, *workload_.shadowed, sun, kShadowMapSide);
    for (size_t i = 0; i < draws_.size(); ++i)
      draws_[i].shader = ToDraw(workload_.parts[i], workload_).shader;
  }
  rastrum::DrawFrame(draws_, target_, settings_);
}

}  // namespace rastrum::bench
