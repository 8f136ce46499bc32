# Needs rastrum::raster alone, so that it can be cross-built; see scripts/check-same-bytes.
set(harness ${PROJECT_SOURCE_DIR}/bench/harness)
add_executable(rastrum_fingerprints main.cpp scenes.cpp ${harness}/shapes.cpp)
target_include_directories(rastrum_fingerprints PRIVATE
  ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/src)
target_compile_options(rastrum_fingerprints PRIVATE -O0)
target_link_libraries(rastrum_fingerprints PRIVATE rastrum::raster)
add_test(NAME SameBytes COMMAND rastrum_fingerprints)
