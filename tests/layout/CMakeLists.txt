set(check -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake)
add_test(NAME Layout.FoldersIncludeOnlyThoseAbove
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check})

set(bad_tree ${CMAKE_CURRENT_BINARY_DIR}/bad_tree)
file(WRITE ${bad_tree}/src/core/upward.h "#include \"scene/view.h\"\n")
add_test(NAME Layout.AnUpwardIncludeIsFound COMMAND ${CMAKE_COMMAND} -DROOT=${bad_tree} ${check})
set_tests_properties(Layout.AnUpwardIncludeIsFound PROPERTIES
                     PASS_REGULAR_EXPRESSION "src/core/upward.h may not include scene/view.h")
