find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

# The viewer and the Python module share these.
add_library(rastrum_commands STATIC
  arguments.cpp
  batch.cpp
  bench.cpp
  compare.cpp
  console.cpp
  explain.cpp
  info.cpp
  input.cpp
  interruption.cpp
  main.cpp
  manual.cpp
  plan.cpp
  progress.cpp
  render.cpp
  values.cpp
  version.cpp
  view.cpp)
add_executable(rastrum_cli entry.cpp)
target_link_libraries(rastrum_cli PRIVATE rastrum_commands)
set_target_properties(rastrum_cli PROPERTIES
                      OUTPUT_NAME rastrum RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rastrum_commands INTERFACE .)
target_link_libraries(rastrum_commands PUBLIC rastrum::rastrum PRIVATE CLI11::CLI11 fmt::fmt)
# Optimising CLI11 fully takes far longer than it can ever save.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
