target_sources(rastrum_rastrum PRIVATE
  animation.cpp
  animation_deform.cpp
  animation_sample.cpp
  diagnosis.cpp
  draw_list.cpp
  edges.cpp
  framing.cpp
  lights.cpp
  point_spacing.cpp
  prepared_scene.cpp
  render.cpp
  scene_stats.cpp
  scene_vertices.cpp
  sequence.cpp
  silhouette.cpp
  supersample.cpp
  view.cpp)

# Looking into the pipeline.
target_sources(rastrum_rastrum PRIVATE
  diagram.cpp explain.cpp inspected_frame.cpp shading_mode.cpp shown_primitives.cpp statistics.cpp)
rastrum_simd_sources(rastrum_rastrum diagram_shaders.cpp)

target_sources(rastrum_rastrum PRIVATE calibration.cpp ground_truth.cpp)
rastrum_simd_sources(rastrum_rastrum ground_truth_rays.cpp)
