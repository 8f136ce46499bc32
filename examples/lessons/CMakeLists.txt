# The programs of docs/lessons. Each checks itself, and writes NAME.png to the current folder.
add_library(lesson_support STATIC lesson.cpp fillers.cpp)
target_include_directories(lesson_support PUBLIC .)
target_link_libraries(lesson_support PUBLIC rastrum::rastrum)

add_custom_target(lessons)
foreach(name 1_lines 2_triangles 3_fill_rule 4_camera 5_clipping 6_depth 7_textures 8_shaders
             9_speed)
  add_executable(lesson_${name} ${name}.cpp)
  set_target_properties(lesson_${name} PROPERTIES OUTPUT_NAME ${name})
  # Nothing in these files is timed.
  target_compile_options(lesson_${name} PRIVATE -Og)
  target_link_libraries(lesson_${name} PRIVATE lesson_support)
  add_dependencies(lessons lesson_${name})
endforeach()
target_link_libraries(lesson_8_shaders PRIVATE example_toon_shader)
