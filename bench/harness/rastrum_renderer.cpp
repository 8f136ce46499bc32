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
          .shader = part.shading
                        ? SurfaceShader(*part.shading, material, {.lights = workload.lights})
                        : VertexColorShader(),
          .view = workload.view,
          .state = state,
          .instances = part.instances};
}

}  // namespace

RastrumRenderer::RastrumRenderer(const Workload& workload, int width, int height,
                                 std::optional<Isa> isa)
    : settings_{.clear = ClearColor(workload.encoding),
                .encoding = workload.encoding,
                .samples = workload.samples,
                .isa = isa},
      target_{.color = Image::Uninitialized(width, height)} {
  for (const Part& part : workload.parts) draws_.push_back(ToDraw(part, workload));
  Prepare(draws_);
}

void RastrumRenderer::DrawFrame() { rastrum::DrawFrame(draws_, target_, settings_); }

}  // namespace rastrum::bench
