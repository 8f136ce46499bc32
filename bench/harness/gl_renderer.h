#pragma once

#include <memory>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

// Choices that leave the picture as it is, and that may be faster or slower.
struct GlTuning {
  bool encode_in_shader = false;  // instead of drawing to an sRGB target
  bool decode_textures = false;   // to 16-bit linear values beforehand, instead of sRGB textures
};

// Those that suit `workload`.
std::vector<GlTuning> Tunings(const Workload& workload);

// Draws a workload with OpenGL. It must not outlive the GlContext.
class GlRenderer {
 public:
  // Uploads everything and compiles the shaders. Throws if OpenGL reports an error.
  GlRenderer(const Workload& workload, int width, int height, GlTuning tuning);
  ~GlRenderer();
  GlRenderer(const GlRenderer&) = delete;
  GlRenderer& operator=(const GlRenderer&) = delete;

  // From glClear to glFinish, with the resolve.
  void DrawFrame();
  // Copies the finished frame to pixels().
  void ReadPixels();
  const Image& pixels() const { return pixels_; }

 private:
  class Resources;
  struct Call;

  void PrepareShadowMap(const Workload& workload);
  void DrawShadowMap();

  std::unique_ptr<Resources> resources_;
  std::vector<Call> calls_;
  std::vector<Call> shadow_calls_;
  unsigned shadow_framebuffer_ = 0;
  unsigned shadow_map_ = 0;
  unsigned environment_ = 0;
  unsigned framebuffer_ = 0;
  unsigned resolved_ = 0;  // the same, unless that has several samples
  bool depth_test_;
  Color clear_{};
  Image pixels_;
};

}  // namespace rastrum::bench
