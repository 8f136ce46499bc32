find_package(meshoptimizer CONFIG REQUIRED)
rastrum_add_tests(gltf_tests SOURCES animation_test.cpp bad_input_test.cpp gltf_test.cpp
                  LIBRARIES rastrum::rastrum meshoptimizer::meshoptimizer)
target_compile_definitions(gltf_tests PRIVATE GLTF_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/data")
