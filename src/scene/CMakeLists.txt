target_sources(rastrum_rastrum PRIVATE
  scene_stats.cpp
  scene_vertices.cpp)
