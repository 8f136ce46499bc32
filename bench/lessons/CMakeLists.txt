# The table of docs/lessons/9_speed.md.
add_executable(rastrum_lessons_bench main.cpp)
set_target_properties(rastrum_lessons_bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rastrum_lessons_bench PRIVATE ..)
target_link_libraries(rastrum_lessons_bench PRIVATE lesson_support)
