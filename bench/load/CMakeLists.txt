# Loading against Assimp. See README.md.
find_package(assimp CONFIG QUIET)
if(NOT assimp_FOUND)
  return()
endif()
find_package(fmt CONFIG REQUIRED)

add_executable(rastrum_load_bench main.cpp torus_files.cpp)
set_target_properties(rastrum_load_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rastrum_load_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rastrum_load_bench PRIVATE rastrum::rastrum assimp::assimp fmt::fmt)
