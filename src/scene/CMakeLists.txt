target_sources(rastrum_rastrum PRIVATE
  animation.cpp
  animation_deform.cpp
  animation_sample.cpp
  diagnosis.cpp
  draw_list.cpp
  framing.cpp
  lights.cpp
  point_spacing.cpp
  prepared_scene.cpp
  render.cpp
  scene_stats.cpp
  scene_vertices.cpp
  silhouette.cpp
  supersample.cpp
  view.cpp)
