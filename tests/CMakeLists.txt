find_package(GTest REQUIRED)
include(GoogleTest)

# One test program for each folder. Tests may include the headers in src/.
function(rastrum_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Tests are mostly assertions, which take long to optimise and gain nothing from it.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(core)
add_subdirectory(llvmpipe)
add_subdirectory(pipeline)
add_subdirectory(layout)
if(RASTRUM_FORMATS)
  add_subdirectory(scene)
  add_subdirectory(images)
  add_subdirectory(gltf)
endif()
