cmake_minimum_required(VERSION 3.25)
project(rastrum VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "The whole graphics pipeline on the CPU")

option(RASTRUM_FORMATS "Build rastrum::rastrum, with scenes and file formats" ON)
option(RASTRUM_CLI "Build the rastrum command" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_EXAMPLES "Build the examples" OFF)
option(RASTRUM_TESTS "Build the tests" OFF)
option(RASTRUM_BENCH "Build the benchmarks" OFF)
option(RASTRUM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# A fused multiply-add rounds differently, and only some CPUs have one.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                    $<$<BOOL:${RASTRUM_WERROR}>:-Werror>)

include(cmake/RastrumSimd.cmake)

add_subdirectory(src)
if(RASTRUM_BENCH)
  add_subdirectory(bench)
endif()
if(RASTRUM_CLI AND RASTRUM_FORMATS)
  add_subdirectory(cli)
endif()
if(RASTRUM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RASTRUM_EXAMPLES AND RASTRUM_FORMATS)
  add_subdirectory(examples)
endif()
