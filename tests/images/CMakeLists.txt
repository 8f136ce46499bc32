find_package(PNG REQUIRED)
rastrum_add_tests(image_tests SOURCES image_io_test.cpp file_io_test.cpp
                  LIBRARIES rastrum::rastrum PNG::PNG)
target_compile_definitions(image_tests PRIVATE IMAGE_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/data")
