add_executable(same_picture same_picture.cpp)
target_compile_options(same_picture PRIVATE -O0)
target_link_libraries(same_picture PRIVATE rastrum::rastrum)

set(docs ${PROJECT_SOURCE_DIR}/docs/lessons)
set(check_page -P ${CMAKE_CURRENT_SOURCE_DIR}/check_page.cmake)
file(GLOB pages CONFIGURE_DEPENDS ${docs}/[0-9]*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  add_test(NAME Lessons.${name}.Runs COMMAND lesson_${name})
  add_test(NAME Lessons.${name}.Picture COMMAND same_picture ${name}.png ${docs}/${name}.png)
  set_tests_properties(Lessons.${name}.Runs PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(Lessons.${name}.Picture PROPERTIES FIXTURES_REQUIRED ${name})
  add_test(NAME Lessons.${name}.Page COMMAND ${CMAKE_COMMAND} -DPAGE=${page} ${check_page})
endforeach()
add_test(NAME Lessons.Index COMMAND ${CMAKE_COMMAND} -DPAGE=${docs}/README.md ${check_page})

# The checks themselves must be able to fail.
add_test(NAME Lessons.AnotherPictureIsFound
         COMMAND same_picture ${docs}/4_camera.png ${docs}/5_clipping.png)
set_tests_properties(Lessons.AnotherPictureIsFound PROPERTIES PASS_REGULAR_EXPRESSION "differs")

set(stale ${CMAKE_CURRENT_BINARY_DIR}/stale)
file(WRITE ${stale}/program.cpp "int a = 1;\nint b = 2;\n")
file(WRITE ${stale}/page.md
     "[here](program.cpp) [gone](gone.h)\n```cpp\nint a = 1;\n```\n```cpp\nint b = 3;\n```\n")
add_test(NAME Lessons.AStalePageIsFound
         COMMAND ${CMAKE_COMMAND} -DPAGE=${stale}/page.md ${check_page})
set_tests_properties(Lessons.AStalePageIsFound PROPERTIES
                     PASS_REGULAR_EXPRESSION "gone.h.*int b = 3" FAIL_REGULAR_EXPRESSION "int a")
