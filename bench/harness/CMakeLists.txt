find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(fmt CONFIG REQUIRED)

# The workloads and both renderers, shared by the benchmark and tests/llvmpipe.
add_library(rastrum_bench_harness STATIC
  compare.cpp
  gl_context.cpp
  gl_renderer.cpp
  gl_shaders.cpp
  patterns.cpp
  rastrum_renderer.cpp
  shapes.cpp
  staging.cpp
  workloads.cpp)
target_include_directories(rastrum_bench_harness PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(rastrum_bench_harness PRIVATE GL_GLEXT_PROTOTYPES EGL_NO_X11)
# Nothing here is timed but calls into the two renderers.
target_compile_options(rastrum_bench_harness PRIVATE -O1)
target_link_libraries(rastrum_bench_harness
  PUBLIC rastrum::rastrum
  PRIVATE fmt::fmt OpenGL::OpenGL OpenGL::EGL)
