#include "harness/gl_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "rastrum/error.h"

namespace rastrum::bench {
namespace {

std::string GlString(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

void Require(bool succeeded, const char* step) {
  if (succeeded) return;
  throw Error(fmt::format("cannot start llvmpipe: {} gave EGL error {:#x}; is Mesa installed?",
                          step, eglGetError()));
}

}  // namespace

GlContext::GlContext(int threads) {
  // NOLINTBEGIN(concurrency-mt-unsafe): Mesa takes these settings in no other way.
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
  // NOLINTEND(concurrency-mt-unsafe)

  display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  Require(eglInitialize(display_, nullptr, nullptr) == EGL_TRUE, "eglInitialize");
  Require(eglBindAPI(EGL_OPENGL_API) == EGL_TRUE, "eglBindAPI");
  // The core profile is the default.
  const std::array<EGLint, 5> attributes{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                         EGL_NONE};
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  Require(context_ != EGL_NO_CONTEXT, "eglCreateContext");
  Require(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE,
          "eglMakeCurrent");

  const std::string renderer = GlString(GL_RENDERER);
  if (!renderer.starts_with("llvmpipe")) throw Error("OpenGL is " + renderer + ", not llvmpipe");
  const std::string version = GlString(GL_VERSION);
  description_ = version.substr(version.find("Mesa")) + ", " + renderer;
}

GlContext::~GlContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  // The display stays: eglTerminate unloads the driver, which then looks like a leak.
  eglDestroyContext(display_, context_);
}

}  // namespace rastrum::bench
