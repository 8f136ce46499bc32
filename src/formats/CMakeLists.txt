# What all model readers share.
target_sources(rastrum_rastrum PRIVATE file_bytes.cpp load.cpp load_context.cpp side_files.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/RastrumCodecs.cmake)
target_sources(rastrum_rastrum PRIVATE file_io.cpp)
add_subdirectory(image)
add_subdirectory(gltf)
