find_package(simdjson CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

target_sources(rastrum_rastrum PRIVATE
  accessor.cpp asset.cpp draco.cpp gltf.cpp json.cpp materials.cpp motion.cpp nodes.cpp
  primitive.cpp specular_glossiness.cpp uri.cpp)
target_link_libraries(rastrum_rastrum PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer)
rastrum_link_codecs(rastrum_rastrum draco)
