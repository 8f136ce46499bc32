find_package(hwy CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(Threads REQUIRED)

# rastrum::raster: the canvas, the pipeline and the shaders.
add_library(rastrum_raster STATIC
  core/color.cpp
  core/cpu_count.cpp
  core/image.cpp
  core/isa.cpp
  core/memory.cpp
  core/mesh.cpp
  core/mip_chain.cpp
  core/pages.cpp
  core/parallel.cpp
  core/portable_math.cpp
  core/texture.cpp
  core/transform.cpp
  pipeline/bin.cpp
  pipeline/clip.cpp
  pipeline/cluster.cpp
  pipeline/frame.cpp
  pipeline/plan.cpp
  pipeline/source_primitives.cpp
  pipeline/spatial_order.cpp
  pipeline/stage_meter.cpp
  reference/rasterizer.cpp
  shading/environment.cpp
  shading/ground_shadow.cpp
  shading/occlusion.cpp
  shading/scalar.cpp
  shading/shadows.cpp
  shading/studio.cpp
  shading/surface.cpp
  canvas/canvas.cpp
  canvas/growing_mesh.cpp)
rastrum_simd_sources(rastrum_raster
  pipeline/geometry.cpp
  pipeline/cull.cpp
  pipeline/vertex.cpp
  pipeline/assemble.cpp
  pipeline/tile.cpp
  pipeline/setup.cpp
  pipeline/traverse.cpp
  pipeline/coverage.cpp
  pipeline/depth.cpp
  pipeline/transparency.cpp
  pipeline/visible.cpp
  pipeline/interpolate.cpp
  pipeline/shade.cpp
  pipeline/blend.cpp
  pipeline/resolve.cpp)
rastrum_simd_sources(rastrum_raster pipeline/explain_pixel.cpp pipeline/explain_survey.cpp)
rastrum_simd_sources(rastrum_raster shading/surface_stages.cpp shading/sampler.cpp
                     shading/environment_stages.cpp shading/occlusion_stages.cpp)
add_library(rastrum::raster ALIAS rastrum_raster)
target_compile_features(rastrum_raster PUBLIC cxx_std_20)
target_include_directories(rastrum_raster PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE .)
target_link_libraries(rastrum_raster PUBLIC hwy::hwy glm::glm PRIVATE Threads::Threads)
foreach(isa IN LISTS RASTRUM_ISAS)
  string(TOUPPER ${isa} isa)
  target_compile_definitions(rastrum_raster PUBLIC RASTRUM_HAS_${isa})
endforeach()

# rastrum::rastrum: scenes and file formats as well.
if(RASTRUM_FORMATS)
  find_package(fmt CONFIG REQUIRED)
  add_library(rastrum_rastrum STATIC core/version.cpp)
  add_library(rastrum::rastrum ALIAS rastrum_rastrum)
  set_target_properties(rastrum_rastrum PROPERTIES OUTPUT_NAME rastrum)
  set_source_files_properties(core/version.cpp PROPERTIES
                              COMPILE_DEFINITIONS RASTRUM_VERSION="${PROJECT_VERSION}")
  target_include_directories(rastrum_rastrum PRIVATE .)
  target_link_libraries(rastrum_rastrum PUBLIC rastrum::raster PRIVATE fmt::fmt)
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Otherwise <fmt/core.h> has no fmt::format.
    target_compile_definitions(rastrum_rastrum PUBLIC $<BUILD_INTERFACE:FMT_DEPRECATED_HEAVY_CORE>)
  endif()
  add_subdirectory(scene)
  add_subdirectory(formats)
endif()
