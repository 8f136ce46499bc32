#pragma once

#include <string>

namespace rastrum::bench {

// A core OpenGL context on llvmpipe, without a window, current on this thread while it lives.
class GlContext {
 public:
  // Throws if Mesa's llvmpipe is not to be had. The first context of a process fixes `threads`.
  explicit GlContext(int threads);
  ~GlContext();
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;

  // Such as "Mesa 22.3.6, llvmpipe (LLVM 15.0.6, 256 bits)".
  const std::string& description() const { return description_; }

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string description_;
};

}  // namespace rastrum::bench
