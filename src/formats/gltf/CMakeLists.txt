find_package(simdjson CONFIG REQUIRED)

target_sources(rastrum_rastrum PRIVATE
  accessor.cpp asset.cpp gltf.cpp json.cpp materials.cpp motion.cpp nodes.cpp
  primitive.cpp uri.cpp)
target_link_libraries(rastrum_rastrum PRIVATE simdjson::simdjson)

rastrum_optional(DRACO "Draco compression in glTF" PKG_CONFIG draco)
if(have_DRACO)
  target_sources(rastrum_rastrum PRIVATE draco.cpp)
  rastrum_link_codecs(rastrum_rastrum draco)
else()
  target_sources(rastrum_rastrum PRIVATE draco_missing.cpp)
endif()

rastrum_optional(MESHOPT "meshopt compression in glTF" CONFIG meshoptimizer)
if(have_MESHOPT)
  target_link_libraries(rastrum_rastrum PRIVATE meshoptimizer::meshoptimizer)
  set_property(SOURCE asset.cpp TARGET_DIRECTORY rastrum_rastrum APPEND PROPERTY
               COMPILE_DEFINITIONS RASTRUM_HAS_MESHOPT)
endif()
