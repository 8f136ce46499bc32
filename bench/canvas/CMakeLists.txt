add_executable(rastrum_canvas_bench main.cpp)
set_target_properties(rastrum_canvas_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rastrum_canvas_bench PRIVATE ..)
target_link_libraries(rastrum_canvas_bench PRIVATE rastrum::raster)
