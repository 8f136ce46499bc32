# Rastrum, the user's target and the call that adds its shader are in three directory scopes.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

add_subdirectory(third_party)
add_subdirectory(app)
rastrum_simd_sources(app ${RASTRUM_SOURCE}/examples/toon_shader.cpp)

get_target_property(wanted rastrum::raster INTERFACE_COMPILE_DEFINITIONS)
get_target_property(wrappers app SOURCES)
list(FILTER wanted INCLUDE REGEX "^RASTRUM_HAS_")
list(TRANSFORM wrappers REPLACE ".*\\.([a-z0-9]+)\\.cpp$" "RASTRUM_HAS_\\1" OUTPUT_VARIABLE made)
string(TOUPPER "${made}" made)
if(NOT made STREQUAL wanted OR NOT made MATCHES "^RASTRUM_HAS_(SSE4|NEON)$")
  message(FATAL_ERROR "The library has ${wanted}, and the shader ${made}")
endif()

get_source_file_property(options ${wrappers} TARGET_DIRECTORY app COMPILE_OPTIONS)
if(NOT "-ffp-contract=off" IN_LIST options)
  message(FATAL_ERROR "The shader may be compiled with fused multiply-adds")
endif()
