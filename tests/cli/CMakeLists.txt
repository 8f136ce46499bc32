rastrum_add_tests(cli_tests SOURCES cli_test.cpp LIBRARIES rastrum::rastrum)
target_sources(cli_tests PRIVATE batch_test.cpp compare_test.cpp)
find_package(PNG REQUIRED)
target_link_libraries(cli_tests PRIVATE PNG::PNG)
# Independent readers of the animations that the command writes.
find_package(PkgConfig REQUIRED)
rastrum_link_codecs(cli_tests libgif libwebpdemux)
add_dependencies(cli_tests rastrum_cli)
target_compile_definitions(cli_tests PRIVATE
                           RASTRUM_COMMAND="$<TARGET_FILE:rastrum_cli>"
                           RASTRUM_SAMPLE="${PROJECT_SOURCE_DIR}/samples/globe.glb")
