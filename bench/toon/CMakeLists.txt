# A user's project with a shader of its own. It builds alone, from anywhere: see README.md.
cmake_minimum_required(VERSION 3.25)
project(toon LANGUAGES CXX)

set(RASTRUM_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "Where Rastrum's source is")
if(PROJECT_IS_TOP_LEVEL)
  set(RASTRUM_FORMATS OFF)
  add_subdirectory(${RASTRUM_SOURCE} rastrum)
endif()

add_executable(toon_bench main.cpp)
rastrum_simd_sources(toon_bench ${RASTRUM_SOURCE}/examples/toon_shader.cpp)
target_include_directories(toon_bench PRIVATE ${RASTRUM_SOURCE}/examples ${RASTRUM_SOURCE}/bench)
target_link_libraries(toon_bench PRIVATE rastrum::raster)
