# A program of its own, so that no other subcommand waits for SDL to load.
option(RASTRUM_VIEWER "Build rastrum-view, if SDL2 is installed" ON)
if(RASTRUM_VIEWER)
  find_package(SDL2 CONFIG QUIET)
endif()
if(NOT SDL2_FOUND)
  message(STATUS "Building without the viewer")
  return()
endif()

find_package(fmt CONFIG REQUIRED)
add_executable(rastrum_viewer main.cpp orbit.cpp viewing.cpp window.cpp)
set_target_properties(rastrum_viewer PROPERTIES
                      OUTPUT_NAME rastrum-view RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rastrum_viewer PRIVATE rastrum_commands SDL2::SDL2 fmt::fmt)
