if(NOT RASTRUM_FORMATS)
  message(FATAL_ERROR "RASTRUM_BENCH needs RASTRUM_FORMATS")
endif()
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_subdirectory(canvas)
add_subdirectory(harness)
add_subdirectory(load)
if(RASTRUM_EXAMPLES)
  add_subdirectory(lessons)
  add_subdirectory(toon)
endif()

add_executable(rastrum_bench main.cpp measure.cpp models.cpp report.cpp)
set_target_properties(rastrum_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Nothing here is timed, and CLI11 and the JSON library take long to optimise.
target_compile_options(rastrum_bench PRIVATE -O0)
target_link_libraries(rastrum_bench PRIVATE
  rastrum_bench_harness rastrum::rastrum CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
