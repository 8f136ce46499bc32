# Apart from the tests, so that it is optimised as a user's vectorised code would be.
add_library(pipeline_probes STATIC)
rastrum_simd_sources(pipeline_probes probes.cpp)
target_link_libraries(pipeline_probes PUBLIC rastrum::raster)

rastrum_add_tests(pipeline_tests
                  SOURCES canvas_test.cpp coverage_test.cpp frame_test.cpp shading_test.cpp
                          texture_test.cpp
                  LIBRARIES pipeline_probes)
target_include_directories(pipeline_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)
